//! Tables in files.

use crate::support::{Folder, eval, fails};

const AWKWARD: &str = r#"
    let t = table(["=name", "a, \"b\"", "7"], [
        ["=1+1", -2, 0.1], ["+x", true, 2.0], ["@SUM(A1)", (), 1e-30], ["-", "007", "true"], ["'=quoted", "1,5", "two\nlines"],
        ["x;=1+1", " \t=cmd", "Brașov"], ["it's", "<b>|*x*</b>", "[a](b)"], ["=name", "a, \"b\"", "7"], [" padded ", 1, 2]]);"#;

#[test]
fn a_table_loads_back_as_it_was_saved() {
    let folder = Folder::new();
    for name in ["t.csv", "t.tsv", "t.json"] {
        let path = folder.write(name, "");
        let code = format!("{AWKWARD} save(t, {path}); assert_eq(to_json(load_table({path})), to_json(t));
            for one in [table([`p`], [[`a;b`], [`c;d`]]), table([`x y`], [[`a b`]]), table([`n`], [[1], [()], [`a;b`]]), table([`a`, `b`], []), table([`a`, `b`], [[1, ()], [(), 2]])] {{
                save(one, {path}); assert_eq(to_json(load_table({path})), to_json(one));
            }}");
        eval(&code);
    }
}

#[test]
fn text_is_never_a_formula_or_markup() {
    let folder = Folder::new();
    folder.run(&["-e", &format!("{AWKWARD} save(t, `t.csv`); save(t, `t.md`);")]);
    let csv = folder.read("t.csv");
    assert!(csv.starts_with("\u{feff}'=name,\"a, \"\"b\"\"\",'7\n'=1+1,-2,0.1\n'+x,true,2.0\n'@SUM(A1),,1e-30\n'-,'007,'true\n"), "{csv}");
    assert!(csv.contains("x;'=1+1,"), "{csv}");
    assert!(folder.read("t.md").contains("| it's | \\<b\\>\\|\\*x\\*\\</b\\> | \\[a\\](b) |\n"));
}

#[test]
fn files_keep_the_times_that_printing_leaves_out() {
    let code = "let t = compare(puzzle(`724506831`), [bfs, astar]);
        for name in [`t.csv`, `t.json`] {
            save(t, name);
            assert_eq(load_table(name).column(`seconds`), t.column(`seconds`));
            assert_eq(load_table(name).to_string(), t.to_string());
        }
        save(summarize(t), `s.json`);
        assert_eq(load_table(`s.json`).to_string(), summarize(t).to_string());
        [t[0].seconds > 0, `seconds` in t.to_string() + to_json(t) + summarize(t)]";
    let ran = Folder::new().run(&["-e", code]);
    assert_eq!(ran.out, "[true, false]\n", "{}", ran.err);
}

#[test]
fn tables_load_as_people_save_them() {
    let folder = Folder::new();
    for (name, text) in [
        ("a.csv", "\u{feff}Results\r\n\r\nname,cost\r\nab,1.5\r\n\r\ncd,2\r\n"),
        ("b.csv", "sep=;\nname;cost;\nab;1,5;\n;;\ncd;2;\n"),
        ("c.csv", "Results,\n\"name\",\"cost\"\n\"ab\", 1.5 \n\"cd\",\"2\""),
        ("joined.csv", "name,cost\nab,1.5\nname,cost\ncd,2\n"),
        ("d.txt", "name   cost\nab     1.5\ncd     2\n"),
        ("e.json", r#"[{"name": "ab", "cost": 1.5}, {"cost": 2, "name": "cd"}]"#),
    ] {
        let code = format!(
            "let t = load_table({}); [t.headers, t.column(`name`), t.column(`cost`)]",
            folder.write(name, text)
        );
        assert_eq!(eval(&code), r#"[["name", "cost"], ["ab", "cd"], [1.5, 2]]"#, "{name}");
    }
    for (name, text, message) in [
        (
            "f.csv",
            "a,b\n1,2\n1,2,3\n3,4\n",
            "line 3: this row has 3 cells, but there are 2 headers",
        ),
        ("g.csv", "1,2\n3,4\n", "the first row must name the columns"),
        ("h.csv", "a;b\nx;1,250\n", "could mean 1.250 or 1250"),
        ("points.csv", "a;b\n0,5;1.200\n", "could mean 1,200 or 1200"),
        ("i.csv", "", "there is no table here"),
        ("j.md", "| a |\n| --- |\n| 1 |\n", "save tables as .csv or .json"),
        ("k.json", r#"{"heurpad_format": 2, "headers": [], "rows": []}"#, "format version 2"),
        ("l.json", "[1]", "not a table"),
    ] {
        fails(&format!("load_table({})", folder.write(name, text)), message);
    }
}

#[test]
fn a_wrong_row_or_column_is_an_error() {
    fails("table([`n`], [[1]])[1]", "there is no row 1");
    fails("table([`steps`], []).column(`step`)", "did you mean `steps`?");
    fails("table([`n`], [#{ m: 1 }])", "row 1 has no `n`");
}

#[test]
fn a_table_that_is_too_wide_for_word_goes_on_in_another() {
    let folder = Folder::new();
    let code = "let names = []; for n in 0..70 { names.push(`c${n}`); }
        save(document([table(names, [names])]), `wide.docx`)";
    assert_eq!(folder.run(&["-e", code]).err, "");
    let file = std::fs::read(folder.path("wide.docx")).unwrap();
    let xml = String::from_utf8_lossy(&file);
    let widths = xml.split("<w:tblGrid>").skip(1).map(|table| table.matches("<w:gridCol ").count());
    assert_eq!(widths.collect::<Vec<_>>(), [63, 8]);
    assert_eq!([">c0<", ">c69<"].map(|cell| xml.matches(cell).count()), [4, 2]);
}
