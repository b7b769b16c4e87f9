use solverd_api::{Budget, Code, Error, Memory, Rng};
use solverd_graph::{Columns, Edit, Format, Options};

use crate::{export, load, load_with};

/// The edges as `id,from,to,weight`, joined with spaces.
fn edges_with(text: &str, options: &Options<'_>) -> String {
    let exported = export(&load_with(text, options));
    exported.lines().filter(|line| !line.starts_with('#')).skip(1).collect::<Vec<_>>().join(" ")
}

fn edges(text: &str) -> String {
    edges_with(text, &Options::default())
}

fn refusal(text: &str) -> Error {
    let read = solverd_graph::read(text, &Options::default(), &Budget::unlimited());
    read.err().unwrap_or_else(|| panic!("{text:?} loads"))
}

fn weighing(weight: &str) -> Options<'_> {
    Options {
        columns: Columns { weight: Some(weight), ..Columns::default() },
        ..Options::default()
    }
}

const TNTP: &str = "<NUMBER OF NODES> 3\n<FIRST THRU NODE> 2\n<NUMBER OF LINKS> 2\n<END OF METADATA>\n\n\
    ~ \tInit node \tTerm node \tCapacity \tLength (ft)\tFree Flow Time (min)\t;\n\
    \t1\t2\t900\t7\t1.5\t;\n\t2\t3\t900\t8\t2000;\n";

#[test]
fn files_as_people_save_them_load_as_their_clean_twin() {
    for text in [
        "1 2 1.5\n2 3 2000",
        "\u{feff}# roads\r\n\r\n  1  2\t1.50 # short\r\n% long\r\n2 3 2e3\r\n\u{1a}",
        "1 2 +1.5\r2 3 2E+3\r",
        "From To Weight\n1 2 1.5\n2 3 2000",
        "Roads from here to there\nfrom to weight\n1 2 1.5\n2 3 2000",
        "1,2,1.5\n2,3,2000",
        "1, 2, 1.5\n2, 3, 2000",
        "1;2;1,5\n2;3;2000",
        "1\t2\t1,5\n2\t3\t2000",
        "sep=;\nSOURCE;TARGET;COST\n1;2;1,5\n;;\n2;3;2000,00\n",
        "Roads of the town,,\n,,\nfrom,to,\"Length (km)\"\n\"1\",\"2\",\"1.5\"\n2, \"3\" ,2000,\n",
        ",u,v,key,name,length\n0,1,2,0,\"Mill Lane,\nNorth\",1.5000000000000002\n1,2,3,0,,2000",
        "weight\tdst\tsrc\n1.5\t2\t1\n# closed in winter\n2000\t3\t2",
        "c roads\np sp 3 2\na 1 2 1.5\nc more\nA 02 3 2000",
        "a 1 2 1.5\na 2 3 2000",
        TNTP,
    ] {
        assert_eq!(edges(text), "1,1,2,1.5 2,2,3,2000", "{text:?}");
    }
}

#[test]
fn numbers_of_every_length_read_as_they_do_in_quotes() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..3000 {
        let (separator, end) =
            ([" ", ",", ";", "\t"][rng.usize(..4)], ["\n", "\r\n"][rng.usize(..2)]);
        let mut number = || -> String {
            let length = if rng.u8(..8) == 0 { rng.usize(1..22) } else { rng.usize(1..10) };
            let mut character = || match rng.u8(..100) {
                0 => ['/', ':', 'é', '.'][rng.usize(..4)],
                _ => rng.digit(10),
            };
            (0..length).map(|_| character()).collect()
        };
        let rows: Vec<[String; 3]> = (0..4).map(|_| [(); 3].map(|()| number())).collect();
        let [bare, quoted] = ["", "\""].map(|quote| {
            let line = |row: &[String; 3]| {
                row.clone().map(|cell| format!("{quote}{cell}{quote}")).join(separator) + end
            };
            let text = ["from", "to", "cost"].join(separator)
                + end
                + &rows.iter().map(line).collect::<String>();
            let read = solverd_graph::read(&text, &Options::default(), &Budget::unlimited());
            read.map(|(graph, _)| export(&graph))
        });
        assert_eq!(bare, quoted, "{rows:?}");
    }
}

#[test]
fn a_weight_reads_the_same_with_an_exponent() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..3000 {
        let mut digits: Vec<char> =
            (0..rng.usize(1..18)).map(|_| ['0', rng.digit(10)][rng.usize(..2)]).collect();
        digits.insert(rng.usize(..=digits.len()), '.');
        let weight: String = digits.into_iter().collect();
        assert_eq!(edges(&format!("a b {weight}")), edges(&format!("a b {weight}e0")));
    }
}

#[test]
fn names_that_look_like_syntax_stay_names() {
    for (text, expected) in [
        ("c d 1\na b 2\np q 3", "1,c,d,1 2,a,b,2 3,p,q,3"),
        ("u v 3\nsource target 4", "1,u,v,3 2,source,target,4"),
        ("u v\nv w", "1,u,v,1 2,v,w,1"),
        ("\"Den Haag\" 東京 5", "1,Den Haag,東京,5"),
        ("Den Haag\tDen Bosch\t5", "1,Den Haag,Den Bosch,5"),
        ("0,0 0,1 5", "1,\"0,0\",\"0,1\",5"),
        ("from,to\n\u{1b}[1ma,b", "1,'\\u001b[1ma,b,1"),
        ("Gate 1,Gate 2\nGate 2,Gate 3", "1,Gate 1,Gate 2,1 2,Gate 2,Gate 3,1"),
        ("Gate 1;Gate 2;5", "1,Gate 1,Gate 2,5"),
        ("from_station,to_station\nParis,Lyon", "1,Paris,Lyon,1"),
        ("source,target,cost_s,reverse_cost_s\n1,2,3,4", "1,1,2,3,4"),
        ("source,target,cost,rcost\n1,2,3,4", "1,1,2,3,4"),
        ("007 7 1", "1,007,7,1"),
        ("from,to,cost\n#7,#8,5", "1,\"#7\",\"#8\",5"),
        ("from,to,kind\na,b,rail", "1,a,b,1"),
    ] {
        assert_eq!(edges(text), expected, "{text:?}");
    }
}

#[test]
fn a_doubtful_file_gets_its_line_and_cause() {
    for (text, expected) in [
        ("", "the file has no edges"),
        ("1 2 5\n2 3 -1", "line 2: the weight `-1` is negative"),
        ("1 2 5\n2 3 nan", "line 2: the weight `nan` is not a number"),
        (
            "1 2 5\n2 3",
            "line 2: the row has 2 cells, but the first row has 3; the weight is missing",
        ),
        (
            "3 2\n1 2 5\n2 3 4",
            "line 2: the row has 3 cells, but the first row has 2; if that row only counts",
        ),
        ("1 2 1,5", "line 1: the weight `1,5` is not a number; a decimal comma needs"),
        ("1 2 5 1700000000", "choose between `3` and `4` with weight="),
        ("from,to,cost\na,b,1,5", "line 2: the row has 4 cells, but the header has 3"),
        ("from,to,cost\na,b,", "line 2: the weight is empty"),
        ("from,to,cost\na,,1", "line 2: a node's name is empty"),
        ("from;to;cost\na;b;1.234\nb;c;2,5", "line 3: the weight `2,5` has a `,`"),
        ("from,to,cost,note\na,b,1,\"open\nb,c,2,x", "line 2: a quote is never closed"),
        ("from,to,length,time\na,b,1,2", "choose between `length` and `time` with weight="),
        ("from,to,toll\na,b,\nb,c,3", "line 3: `toll` could be the weight"),
        ("from;to;cost\na;b;950\nb;c;1.200", "line 3: the weight `1.200` could mean 1200 or 1,200"),
        ("id,from,to\n1,1,2\nTotal,1,2", "line 3: this looks like a row of totals"),
        ("1\t2\t2,790\n1\t3\t790", "line 1: the weight `2,790` could mean 2790 or 2.790"),
        ("A\tGate 1\nB\tGate 2", "line 1: the last number could be a weight"),
        ("1,2,5\n2,3,4\nfrom,to\n7,8", "line 3: the row has 2 cells"),
        ("from,to,fare\n1,2,\"$1,200.50\"", "line 2: `fare` could be the weight"),
        ("from,to,wait\n1,2,5 min", "line 2: `wait` could be the weight"),
        ("1 -> 2\n2 -> 3", "line 1: write an edge as"),
        ("(1, 2)\n(2, 3)", "line 1: write an edge as"),
        ("left,right,size\n1,2,3", "line 1: this is no edge"),
        ("id,from,to\n7,a,b\n7,b,c", "line 3: the id `7` is used twice"),
        ("from,to\na,b\nfrom,to", "line 3: the header is here again"),
        ("source,target,length,reverse_cost\n1,2,3,4", "this weight needs its own reverse="),
        ("p sp 2 2\na 1 2 5", "line 1: it says 2 edges, but the file has 1"),
        ("p sp 2 1\na 1 3 5", "line 2: node 3 is out of range"),
        ("%%MatrixMarket matrix\n2 2 1\n1 2 5", "line 1: remove a Matrix Market"),
    ] {
        let error = refusal(text);
        assert!(
            error.code == Code::BadInput && error.message.starts_with(expected),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn options_choose_columns_and_thin_parallel_edges() {
    assert_eq!(edges_with(TNTP, &weighing("LENGTH")), "1,1,2,7 2,2,3,8");
    assert_eq!(edges_with("1 2 5 9", &weighing("4")), "1,1,2,9");
    assert_eq!(edges_with("1 2 5", &weighing("none")), "1,1,2,1");
    let as_csv = Options { format: Some(Format::Csv), ..Options::default() };
    assert_eq!(edges_with("New York,Route 66", &as_csv), "1,New York,Route 66,1");
    let cheapest = Options { cheapest: true, ..Options::default() };
    assert_eq!(edges_with("a b 3\nb a 1\na b 2\na b 2", &cheapest), "2,b,a,1 3,a,b,2");
    assert_eq!(
        edges_with("a b 3\nb a 1", &Options { directed: Some(false), ..cheapest }),
        "2,b,a,1"
    );
    let two_way = "id,source,target,cost,reverse_cost\nx,1,2,1,5\ny,2,1,2,-1\nz,1,2,7,7";
    assert_eq!(edges_with(two_way, &cheapest), "x,1,2,1,inf y,2,1,2,inf");
}

#[test]
fn weights_are_exact_or_keep_nine_digits() {
    assert_eq!(edges("a b 0.30000000000000004\nb c inf"), "1,a,b,0.3 2,b,c,inf");
    assert_eq!(edges("a b 9007199254740993\nb c 0"), "1,a,b,9007199254740993 2,b,c,0");
    assert_eq!(
        edges("a b 1e-30\nb c 1.25e-28"),
        format!("1,a,b,0.{0}001 2,b,c,0.{0}125", "0".repeat(27))
    );
    assert_eq!(
        edges("a b 0.123456789012345\nb c 2000000000"),
        "1,a,b,0.123456789 2,b,c,2000000000"
    );
    for text in ["a b 1e30", "a b 0.123456789\nb c 1e15", "a b 1e-999"] {
        assert_eq!(refusal(text).code, Code::TooLarge, "{text}");
    }
}

#[test]
fn a_header_that_claims_billions_allocates_nothing() {
    let budget = Budget::new(Memory::new(64 << 10));
    let read = |text| solverd_graph::read(text, &Options::default(), &budget);
    assert_eq!(read("p sp 4000000000 1\na 1 3999999999 5").unwrap().0.node_count(), 2);
    assert_eq!(read("p sp 5 1\na 1 2 5").unwrap().0.node_count(), 5);
    assert_eq!(read("p sp 2 4000000000\na 1 2 5").unwrap_err().code, Code::BadInput);
}

#[test]
fn an_export_loads_as_the_same_graph_and_holds_no_formula() {
    let pieces = [
        "a", "1", " ", ",", ";", "\"", "'", "\\", "=", "-", "#", "\n", "\t", "\u{1b}", "é",
        "\u{a0}",
    ];
    let (rng, budget) = (&mut Rng::with_seed(1), Budget::unlimited());
    for round in 0..3000 {
        let undirected = Options { directed: Some(false), ..Options::default() };
        let original = match round % 3 {
            0 => load(TNTP),
            1 => load_with("a b 1\nb c 2", &undirected),
            _ => load("id,source,target,cost,reverse_cost\n2,a,b,1,-1\n=x,b,c,2,3"),
        };
        let mut name = || -> String {
            (0..rng.usize(1..5)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
        };
        let mut edit = Edit::new(&original, &budget).unwrap();
        let [_, last] =
            ["0.25", "inf"].map(|weight| edit.add(&name(), &name(), weight, None).unwrap());
        let added = edit.finish().unwrap().0;
        let mut edit = Edit::new(&added, &budget).unwrap();
        edit.remove(&last.to_string()).and_then(|()| edit.remove("2")).unwrap();
        let graph = edit.finish().unwrap().0;

        let text = export(&graph);
        let again = load(&text);
        assert_eq!(
            export(&again).lines().collect::<std::collections::BTreeSet<_>>(),
            text.lines().collect()
        );
        assert_eq!(again.node_count(), graph.node_count());
        assert!(
            (0..graph.node_count() as u32)
                .all(|node| again.node(graph.node_name(node), &budget).is_ok())
        );
        assert!(!text.contains("\n=") && !text.contains(['\t', '\u{1b}']), "{text}");
        assert!(text.lines().all(|line| line.contains('"') || !line.contains(",=")), "{text}");
    }
}

#[test]
fn no_text_makes_a_reader_panic() {
    let seeds = [
        TNTP,
        "p sp 3 2\na 1 2 5\na 2 3 1",
        "t\nid;u;v;cost;reverse_cost\n1;\"a\";b;1,5;-1",
        "a b 1\nb c 2e1",
    ];
    let pieces = [
        "\"",
        "\n",
        "\r",
        ",",
        ";",
        "\t",
        " ",
        "#",
        "~",
        "<",
        "0",
        "9999999999",
        "e",
        "-",
        ".",
        "é",
        "# solverd graph:\n# node ",
    ];
    let (rng, budget) = (&mut Rng::with_seed(2), Budget::new(Memory::new(16 << 20)));
    for _ in 0..30_000 {
        let mut text: Vec<String> =
            seeds[rng.usize(..seeds.len())].chars().map(String::from).collect();
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..text.len());
            text[at] = pieces.get(rng.usize(..pieces.len() + 4)).copied().unwrap_or("").into();
        }
        let format = Format::ALL.get(rng.usize(..12)).copied();
        let options = Options { format, cheapest: rng.bool(), ..Options::default() };
        match solverd_graph::read(&text.concat(), &options, &budget) {
            Ok((graph, _)) => assert_eq!(load(&export(&graph)).edge_count(), graph.edge_count()),
            Err(error) => assert!(matches!(error.code, Code::BadInput | Code::TooLarge), "{error}"),
        }
    }
}
