//! `load_distances`.

use crate::support::{Folder, eval, fails, fails_on, gives};

fn loaded(text: &str) -> String {
    let folder = Folder::new();
    eval(&format!("load_distances({})", folder.write("cities.tsp", text)))
}

fn places(kind: &str, rows: &str) -> String {
    format!(
        "NAME : three\nCOMMENT: a: b\nDIMENSION: 3\nEDGE_WEIGHT_TYPE : {kind}\nNODE_COORD_SECTION\n{rows}\nEOF\n"
    )
}

fn explicit(format: &str, numbers: &str) -> String {
    format!(
        "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {format}\nEDGE_WEIGHT_SECTION\n{numbers}\nDISPLAY_DATA_SECTION\n1 0 0"
    )
}

#[test]
fn coordinates_are_rounded_by_the_rules_of_tsplib() {
    // The sides are 5, 10.05 and 7.62.
    let rows = "1 0 0\n3 1.0e1 1\n2 3 4";
    assert_eq!(loaded(&places("EUC_2D", rows)), "[[0, 5, 10], [5, 0, 8], [10, 8, 0]]");
    assert_eq!(loaded(&places("CEIL_2D", rows)), "[[0, 5, 11], [5, 0, 8], [11, 8, 0]]");
    assert_eq!(loaded(&places("ATT", rows)), "[[0, 2, 4], [2, 0, 3], [4, 3, 0]]");
    // A degree of the equator is 111.3 km, and .30 is half of one.
    assert_eq!(
        loaded(&places("GEO", "1 0 0\n2 0 1.30\n3 0 -0.30")),
        "[[0, 167, 56], [167, 0, 223], [56, 223, 0]]"
    );
}

#[test]
fn every_form_of_matrix_gives_the_same_distances() {
    for text in [
        explicit("FULL_MATRIX", "0 1 2 1\n0 3 2 3 0"),
        explicit("UPPER_ROW", "1 2 3"),
        explicit("LOWER_COL", "1 2 3"),
        explicit("LOWER_ROW", "1\n2 3"),
        explicit("UPPER_DIAG_ROW", "0 1 2 0 3 0"),
        explicit("LOWER_DIAG_ROW", "0 1 0 2 3 0"),
        explicit("UPPER_DIAG_COL", "0 1 0 2 3 0"),
        "0 1 2\n1 0 3\n2 3 0".into(),
        "city b a c\na 1 0 2\nb 0 1 3\nc 3 2 0".into(),
        explicit("FULL_MATRIX", "0 1 2 0 0 3 0 0 0"),
        "Roads of 2024\n3\n0,1,2\n1,0,3.0\n2,3,0\n".into(),
        ";Ayr;New Ross;Cork\nAyr;0;1;2\nNew Ross;1;0;3\nCork;2;3;0".into(),
    ] {
        assert_eq!(loaded(&text), "[[0, 1, 2], [1, 0, 3], [2, 3, 0]]", "{text}");
    }
    assert_eq!(loaded("0;1,5\n2;0"), "[[0.0, 1.5], [2.0, 0.0]]");
}

#[test]
fn titles_and_end_markers_are_as_in_other_files() {
    let (code, both) = ("load_distances(@)", "[[0, 5], [4, 0]]");
    gives("Roads of 2024\n0 5\n4 0\nEND OF INPUT\n", code, both, "");
    gives("0 5\n4 0\nEOF", code, both, "");
    gives("0 5\n4 0\nEND OF DATA\n7 7", code, both, "");
    fails_on("Cork 7 8 9\n0 5\n4 0", code, "line 1: ");
    let tsplib = format!("Cork 7 8\n{}\nEND OF FILE", explicit("UPPER_ROW", "1 2 3"));
    gives(&tsplib, "load_distances(@)[1]", "[1, 0, 3]", "");
}

#[test]
fn a_faulty_file_is_an_error_that_names_the_cause() {
    for (text, message) in [
        (places("EUC_2D", "1 0 0\n2 3 4"), "line 5: the DIMENSION is 3, but 2 cities follow"),
        (places("EUC_2D", "1 0 0\n2 3 4\n2 5 5"), "line 8: the cities must be numbered in turn"),
        (places("EUC_2D", "1 0 0\n2 3\n3 5 5"), "line 7: \"2 3\" should be a city's number"),
        (places("EUC_2D", "1 0 0\n2 3 1e300\n3 5 5"), "too large"),
        (places("EUC_3D", ""), "must be EUC_2D, CEIL_2D, ATT, GEO or EXPLICIT, not \"EUC_3D\""),
        (places("GEO", "1 0 0\n2 3 4\n3 5 5") + "4 1 1", "comes after EOF"),
        (
            explicit("UPPER_ROW", "1 2 3 4"),
            "UPPER_ROW takes 3 distances for 3 cities, but 4 follow",
        ),
        ("TYPE: TOUR\nTOUR_SECTION\n1\n-1".into(), "holds a tour"),
        (
            "0 1 2\n1 0\n2 3 0".into(),
            "line 2: this row has 2 entries, but a matrix of 3 rows needs 3",
        ),
        ("0 1 2\n1 0 x\n2 3 0".into(), "line 2: \"x\" is not a number"),
        ("0 -2\n1 0".into(), "cannot be negative"),
        ("0 0\n3 4\n5 5".into(), "for coordinates, use a TSPLIB file"),
        (String::new(), "there is no matrix"),
    ] {
        let folder = Folder::new();
        fails(&format!("load_distances({})", folder.write("cities.tsp", &text)), message);
    }
}
