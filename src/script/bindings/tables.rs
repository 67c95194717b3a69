//! Tables.

use std::path::Path;
use std::rc::Rc;

use rhai::{Array, Dynamic};
use serde_json::{Value as Json, json};

use crate::formats::tables::{self, Sheet};
use crate::formats::{files, is_summary, json};
use crate::report::{Cell, Table, View, extra_columns, markdown_table, shown_as_runs};
use crate::script::interface::{Call, List, Options, Registry, Text, functions, index, option};
use crate::script::runtime::{
    Fallible, Property, Types, Value, count, did_you_mean, fail, map_of, property,
};
use crate::script::runtime::{cell_json, cell_value, json_cell, value_cell};

pub(super) type SharedTable = Rc<Table>;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<SharedTable>();
    registry.functions(bindings());
    registry.syntax(|engine, _| {
        engine.register_indexer_get(|table: &mut SharedTable, row: i64| -> Fallible<Dynamic> {
            Ok(row_value(table, index("row", row, table.rows.len())?))
        });
    });
}

fn row_value(table: &Table, row: usize) -> Dynamic {
    // Of two columns with one header, the first counts, as it does for `column`.
    let cells = table.headers.iter().zip(&table.rows[row]).rev();
    map_of(cells.map(|(header, cell)| (header.as_str(), cell_value(cell))))
}

/// Turns a table into another form, in such a way that Ctrl-C and the time limit can stop it.
pub(super) fn convert<T: Send + 'static>(
    table: &Table,
    types: &Types,
    into: impl FnOnce(&Table) -> T + Send + 'static,
) -> Fallible<T> {
    let copy_row = |row: &Vec<_>| types.alarm().check().map(|()| row.clone());
    let rows = table.rows.iter().map(copy_row).collect::<Result<_, _>>()?;
    let copy = Table { headers: table.headers.clone(), rows, view: table.view.clone() };
    let cells = table.rows.len() * table.headers.len();
    Ok(types.alarm().wait_if_large(cells, move || into(&copy))?)
}

impl Value for SharedTable {
    const NAME: &'static str = "table";
    const DOC: &'static str = r#"Rows under headers. `t[i]` is a row, as a map, and `for row in t` visits them all. A table prints in
aligned columns, with floats to six decimals. That of an experiment prints without its times and its empty
columns, and `==` and `to_json` leave the times out too.
```
let t = table(["n"], [[1], [2]]);
assert_eq([t.len, t[1].n], [2, 2]);
```"#;

    fn items(&self) -> Option<Box<dyn Iterator<Item = Dynamic>>> {
        let table = Rc::clone(self);
        Some(Box::new((0..table.rows.len()).map(move |row| row_value(&table, row))))
    }

    fn properties() -> Vec<Property<Self>> {
        vec![
            property("len", "the number of rows", |table| count(table.rows.len())),
            property("headers", "the names of all its columns, printed or not", |table| {
                table.headers.iter().cloned().map(Dynamic::from).collect()
            }),
        ]
    }

    fn show(&self, types: &Types) -> String {
        convert(self, types, Table::to_string).unwrap_or_default()
    }

    fn brief(&self, _: &Types) -> String {
        format!("table({:?}, {} rows)", self.headers, self.rows.len())
    }

    fn to_json(&self, types: &Types) -> Fallible<Json> {
        convert(self, types, |table| {
            let is_time = |header: &String| {
                header.ends_with("seconds") && table.view.unprinted.contains(header)
            };
            tables::write_json(Sheet {
                view: Json::Null,
                ..sheet(table, |header| !is_time(header))
            })
        })
    }

    fn to_file(&self, extension: &str, types: &Types) -> Fallible<Option<String>> {
        let whole = |table: &Table| sheet(table, |_| true);
        Ok(Some(match extension {
            "txt" => convert(self, types, |table| format!("{table}\n"))?,
            "json" => {
                convert(self, types, move |table| json::layout(&tables::write_json(whole(table))))?
            }
            "csv" => {
                convert(self, types, move |table| tables::write_delimited(&whole(table), b','))?
            }
            "tsv" => {
                convert(self, types, move |table| tables::write_delimited(&whole(table), b'\t'))?
            }
            "md" => convert(self, types, markdown_table)?,
            _ => {
                return fail(
                    "a table is saved as .txt, .csv, .tsv, .md or .json\nfor Word or a web page, save `document([table])`",
                );
            }
        }))
    }
}

fn sheet(table: &Table, keep: impl Fn(&String) -> bool) -> Sheet {
    let kept: Vec<usize> = (0..table.headers.len()).filter(|&c| keep(&table.headers[c])).collect();
    let View { unprinted, rough, keys, note, .. } = &table.view;
    let view = json!({ "unprinted": unprinted, "rough": rough, "keys": keys, "note": note });
    Sheet {
        headers: kept.iter().map(|&column| table.headers[column].clone()).collect(),
        rows: table
            .rows
            .iter()
            .map(|row| kept.iter().map(|&c| cell_json(&row[c])).collect())
            .collect(),
        view: if table.view == View::default() { Json::Null } else { view },
    }
}

/// Files hold an infinity as a word. It is the number, in a column that has no other words.
fn restore_infinities(rows: &mut [Vec<Cell>], column: usize) {
    let restored = |cell: &Cell| match cell {
        Cell::Text(text) if text == "NaN" => Some(cell.clone()),
        Cell::Text(text) => text
            .parse()
            .ok()
            .filter(|x: &f64| x.is_infinite() && text.ends_with(char::is_alphabetic))
            .map(Cell::Infinite),
        _ => Some(cell.clone()),
    };
    if let Some(cells) = rows.iter().map(|row| restored(&row[column])).collect::<Option<Vec<_>>>() {
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row[column] = cell);
    }
}

fn of_sheet(Sheet { headers, rows, view }: Sheet, given: &tables::Options) -> Table {
    let mut rows: Vec<Vec<Cell>> =
        rows.into_iter().map(|row| row.iter().map(json_cell).collect()).collect();
    (0..headers.len())
        .filter(|&column| !given.keeps_text(&headers[column]))
        .for_each(|column| restore_infinities(&mut rows, column));
    if extra_columns(&headers).is_some() {
        return shown_as_runs(headers, rows);
    }
    let view = View {
        unprinted: serde_json::from_value(view["unprinted"].clone()).unwrap_or_default(),
        rough: view["rough"] == true,
        keys: serde_json::from_value(view["keys"].clone()).unwrap_or_default(),
        note: view["note"].as_str().map(str::to_owned),
        ..View::default()
    };
    Table { headers, rows, view }
}

/// The word, such as `Total`, by which a row says that it sums up others.
fn summary_label(row: &[Cell]) -> Option<&str> {
    row.iter().take(2).find_map(|cell| match cell {
        Cell::Text(text) if is_summary(text) => Some(text.as_str()),
        _ => None,
    })
}

/// The column that a script names.
pub(super) fn column_of(table: &Table, name: &Dynamic, call: &Call) -> Fallible<usize> {
    if !name.is_string() && !name.is_char() {
        return call.reject("a column is named by a string", name);
    }
    let name = name.to_string();
    let missing = || {
        let (advice, all) = (did_you_mean(&name, &table.headers), table.headers.join(", "));
        fail(format!("the table has no column `{name}`{advice}\nits columns are {all}"))
    };
    table.column(&name).map_or_else(missing, Ok)
}

functions!(
    /// A table from an array of headers and an array of rows. `()` makes an empty cell. A row may
    /// also be a map, such as a row of another table, of which the headers pick their part.
    /// ```
    /// let t = table(["method", "steps"], [["bfs", 20], ["dfs", ()]]);
    /// assert_eq(t.to_string(), "method  steps\n------ ------\nbfs        20\ndfs");
    /// assert_eq(table(["steps"], [t[0]]), table(["steps"], [[20]]));
    /// ```
    fn table(call: &Call, headers: List, rows: List) -> Fallible<SharedTable> {
        let headers: Vec<String> = headers.iter().map(|header| call.types().show(header)).collect();
        let cell = |value: &Dynamic| value_cell(value, call.types());
        let row = |(row, n): (&Dynamic, usize)| match (row.as_array_ref(), row.as_map_ref()) {
            (Ok(cells), _) if cells.len() == headers.len() => Ok(cells.iter().map(cell).collect()),
            (Ok(cells), _) => fail(format!(
                "row {n} has {} cells, but there are {} headers",
                cells.len(),
                headers.len()
            )),
            (_, Ok(map)) => {
                let missing =
                    |key| fail(format!("row {n} has no `{key}`{}", did_you_mean(key, map.keys())));
                let pick = |key| map.get(key).map_or_else(|| missing(key), |found| Ok(cell(found)));
                headers.iter().map(String::as_str).map(pick).collect()
            }
            _ => call.reject("a row must be an array or a map", row),
        };
        let rows = rows.iter().zip(1..).map(row).collect::<Fallible<_>>()?;
        Ok(Rc::new(Table::new(headers, rows)))
    }

    /// The cells under a header, as an array.
    /// ```
    /// assert_eq(table(["n", "square"], [[2, 4], [3, 9]]).column("square"), [4, 9]);
    /// ```
    fn column(call: &Call, table: SharedTable, name: &Dynamic) -> Fallible<Array> {
        let column = column_of(&table, name, call)?;
        Ok(table.rows.iter().map(|row| cell_value(&row[column])).collect())
    }

    /// Reads a table from CSV, TSV or JSON, or the runs that a journal holds so far.
    /// ```
    /// let t = compare(puzzle("724506831"), [bfs, astar]);
    /// save(t, "runs.csv");
    /// assert_eq(load_table("runs.csv"), t);
    /// ```
    #[options(headers, text, encoding)]
    fn load_table(call: &Call, path: Text, options: Options) -> Fallible<SharedTable> {
        let given = tables::Options {
            headers: options.get(&option::headers)?,
            text: options.get(&option::text)?,
        };
        let extension = files::extension(Path::new(path.as_str()));
        let table = call.load_as(&path, options.get(&option::encoding)?, move |text| {
            Ok(of_sheet(tables::parse(text, &extension, &given)?, &given))
        })?;
        if let [first, .., last] = &table.rows[..]
            && let (None, Some(label)) = (summary_label(first), summary_label(last))
        {
            call.note(&format!("the last row is named {label:?}; leave it out of any sum or mean"));
        }
        Ok(Rc::new(table))
    }
);
