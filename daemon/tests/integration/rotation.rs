use solverd_testkit::{Home, field};

use crate::support::{assert_judge_cases, daemon, solve};

const SAMPLE: &str = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3";
const SOLVED: &str = "222222111221133111333333";

#[test]
fn solves_hints_and_checks() {
    let daemon = daemon(&[]);
    let mut wire = daemon.connect();
    for (request, expected) in [
        (format!("rotation {SAMPLE}"), "ok status=optimal length=2 moves=AC digit=2"),
        (format!("rotation {SOLVED}"), "ok status=optimal length=0 moves=\"\" digit=1"),
        (format!("rotation hint {SAMPLE}"), "ok distance=2 moves=A"),
        ("rotation hint 111111112222222233333333".into(), "ok distance=4 moves=D,H"),
        (format!("rotation check {SAMPLE} moves=a,c"), "ok solved=true length=2 best=2 board="),
        (format!("rotation check {SAMPLE} moves=CA"), "ok solved=false length=2 best=2 board="),
        ("rotation 1 2 3".into(), "err bad-input a board has 24 cells, not 3"),
        ("rotation 1 2 4".into(), "err bad-input cell 3 must be 1, 2 or 3, not `4`"),
        (
            "rotation 111111111222222233333333".into(),
            "err bad-input a board has eight of each digit, but this has 9 of digit 1, 7 of digit 2",
        ),
    ] {
        let reply = wire.ask(&request).last;
        assert!(reply.starts_with(expected), "{request}: {reply}");
    }
    let illegal = wire.ask(&format!("rotation check {SAMPLE} moves=ACZ"));
    assert_eq!((illegal.get("solved"), illegal.get("length")), (false, 2));
    assert_eq!(illegal.get::<String>("reason"), "move 3 (`Z`) is not a letter from A to H");
}

#[test]
fn the_table_is_built_only_for_many_boards() {
    let daemon = daemon(&[]);
    let mut wire = daemon.connect();
    for (boards, state) in [(10, "absent"), (300, "ready")] {
        let answers = wire.pipeline(&vec![format!("rotation {SAMPLE}"); boards]);
        assert!(answers.iter().all(|answer| answer.get::<String>("moves") == "AC"));
        let tables = wire.ask("tables").rows;
        let table = tables.iter().find(|row| row.contains("rotation-centre")).unwrap();
        assert_eq!(field(table, "state").unwrap(), state);
    }
}

#[test]
fn a_random_board_repeats_and_is_drawn_step_by_step() {
    let daemon = daemon(&[]);
    let mut wire = daemon.connect();
    let random = wire.ask("rotation random seed=7");
    assert_eq!(wire.ask("rotation random seed=7"), random);
    let board: String = random.get("board");
    let solved = wire.ask(&format!("rotation {board} draw=true"));
    let show = format!("rotation show {board} moves={}", solved.get::<String>("moves"));
    assert_eq!(wire.ask(&show).text, solved.text);
    let svg = wire.ask(&format!("{show} format=svg")).text;
    assert_eq!(svg.matches(">move ").count(), solved.get::<usize>("length"));
    let explained = wire.ask(&format!("rotation explain {SAMPLE}"));
    assert_eq!(field(&explained.rows[0], "answer").unwrap(), "2");
}

#[test]
fn the_judge_answers_and_names_slips() {
    let input = format!("{SAMPLE}\n{}\n0\n", SOLVED.replace("", " "));
    let right = "AC\n2\nNo moves needed\n1\n";
    assert_eq!(solve(&Home::default(), &["judge", "poj2286"], &input).stdout, right);
    let daemon = daemon(&[]);
    let mut wire = daemon.connect();
    let mut check = |output: &str| {
        wire.ask_with(&format!("judge check poj2286 output={output:?}"), &input).last
    };
    assert_eq!(check(right), "ok verdict=accepted");
    for (output, reason) in [
        ("CA\n2\n", "last move first"),
        ("FH\n2\n", "shifted the other way"),
        ("AFAC\n2\n", "takes 4 moves"),
        ("AC\n1\n", "digit after them, 2, not `1`"),
        ("AC\n2\n\n1\n", "case=2 reason=\"the board is already solved"),
        ("AC\n2\n", "the output ends"),
        (&format!("{right}AC"), "after the last answer"),
    ] {
        let reply = check(output);
        assert!(reply.contains("verdict=wrong") && reply.contains(reason), "{reply}");
    }
    let cut_off = wire.ask_with("judge poj2286", &format!("{SAMPLE}\n1 2 3"));
    assert_eq!(cut_off.last, "err bad-input line 2: the input ends before cell 4 of board 2");
}

#[test]
#[ignore = "needs the corpus"]
fn the_judges_own_cases_pass() {
    assert_judge_cases("poj2286");
}
