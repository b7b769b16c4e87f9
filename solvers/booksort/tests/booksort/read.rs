use solverd_api::{Code, Rng};
use solverd_booksort::{Books, Shelf};

fn ranks(text: &str, goal: Option<&str>) -> Vec<u16> {
    Books::read(text, goal, 100).unwrap().shelf.ranks().to_vec()
}

#[test]
fn numbers_are_read_as_people_write_them() {
    for text in [
        "3 1 4 2",
        "3142",
        "[3, 1, 4, 2]",
        "(3 1)(4 2)",
        "3;1;4;2;",
        "3.0,1.0,4.0,2.0",
        "3-1-4-2",
        "\u{feff}3\r\n1\r\n4\r\n2\r\n",
        "+---+---+\n| 3 | 1 |\n| 4 | 2 |\n+---+---+",
        "30 0 +400 020",
        "\"3\",\"1\",\"4\",\"2\"",
        "99999999999999999999 1 100000000000000000000 18446744073709551615",
    ] {
        assert_eq!(ranks(text, None), [2, 0, 3, 1], "{text}");
    }
}

#[test]
fn a_list_of_one_book_is_not_a_run() {
    assert_eq!(ranks("[21]", None), [1, 0]);
    for (text, goal) in [("[21,]", None), ("[21,]", Some("21")), ("[cob,]", Some("cob"))] {
        assert_eq!(ranks(text, goal), [0], "{text}");
    }
}

#[test]
fn words_follow_the_goal() {
    for (text, goal) in [
        ("c a d b", "a,b,c,d"),
        ("cadb", "abcd"),
        ("['c', 'a', 'd', 'b']", "(a b c d)"),
        ("c | a / d | b", "a;b;c;d"),
        ("2 04 1 3", "4321"),
        ("3-1-4-2", "1 2 3 4"),
        ("1-3 1-1 2-1 1-2", "1-1,1-2,1-3,2-1"),
        ("atp8/6 trnL(UUR) \"Den Haag\" nad-4", "trnL(UUR) nad-4 atp8/6 \"Den Haag\""),
    ] {
        assert_eq!(ranks(text, Some(goal)), [2, 0, 3, 1], "{text}");
    }
    assert_eq!(ranks("apple", Some("apple")), [0]);
}

#[test]
fn errors_name_the_book() {
    for (text, goal, wanted) in [
        ("1 7 3 07", None, "book `7` appears twice, at positions 2 and 4"),
        ("1 -2 3", None, "book 2 is negative, `-2`: signed genes"),
        ("1 −2 3", Some("1 2 3"), "book 2 is negative"),
        ("1 2.5 3", None, "book 2 is `2.5`, not a whole number"),
        ("[]", None, "there are no books"),
        ("a b a", Some("a b"), "book `a` appears twice"),
        ("a b", Some("a b b"), "goal: book `b` appears twice"),
        ("cox1 nda2", Some("cox1 nad2"), "`nda2` is not in the goal; did you mean `nad2`?"),
        ("cox1 -nad2", Some("cox1 nad2"), "`-nad2` is not in the goal; signed genes"),
        ("a b", Some("a b c"), "the goal's `c` is not on the shelf"),
    ] {
        let error = Books::read(text, goal, 100).unwrap_err();
        assert!(error.code == Code::BadInput && error.message.contains(wanted), "{error}");
    }
    assert_eq!(Books::read("1 2 3", None, 2).unwrap_err().code, Code::TooLarge);
    assert!(Shelf::new(vec![0, 2]).is_err() && Shelf::new(vec![1, 1]).is_err());
}

#[test]
fn any_text_is_refused_or_is_its_own_goal() {
    let pieces =
        ["0", "1", "23", "a", "é", " ", ",", "\"", "'", "-", "(", ")", "\\", "\n", "/", "│"];
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..9)).map(|_| rng.choice(pieces).unwrap()).collect();
        if let Ok(books) = Books::read(&text, None, 100) {
            assert_eq!(books.in_order().count(), books.titles.len());
        }
        if let Ok(books) = Books::read(&text, Some(&text), 100) {
            assert!(books.shelf.is_sorted(), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}
