//! Tables.

use std::rc::Rc;

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use crate::report::{Cell, Table};
use crate::script::interface::{Call, List, Registry, functions};
use crate::script::runtime::{Fallible, Property, Types, Value, count, fail, property};

type SharedTable = Rc<Table>;

pub(super) fn register(registry: &mut Registry) {
    registry.value::<SharedTable>();
    registry.functions(bindings());
}

impl Value for SharedTable {
    const NAME: &'static str = "table";
    const DOC: &'static str = r#"Rows under headers. It prints in aligned columns, with floats to six decimals.
```
assert_eq(table(["n"], [[1], [2]]).len, 2);
```"#;

    fn properties() -> Vec<Property<Self>> {
        vec![property("len", "the number of rows", |table| count(table.rows.len()))]
    }

    fn show(&self, _: &Types) -> String {
        self.to_string()
    }

    fn brief(&self, _: &Types) -> String {
        format!("table({:?}, {} rows)", self.headers, self.rows.len())
    }

    fn to_json(&self, _: &Types) -> Fallible<Json> {
        let cell = |cell: &Cell| match cell {
            Cell::Empty => Json::Null,
            Cell::Bool(value) => json!(value),
            Cell::Whole(value) => json!(value),
            Cell::Real(value) => json!(value),
            Cell::Text(text) => json!(text),
        };
        let rows: Json =
            self.rows.iter().map(|row| row.iter().map(cell).collect::<Json>()).collect();
        Ok(json!({ "heurpad_format": 1, "headers": self.headers, "rows": rows }))
    }
}

fn cell(value: &Dynamic, types: &Types) -> Cell {
    let plain = value.as_int().map(Cell::Whole).or(value.as_float().map(Cell::Real));
    match plain.or(value.as_bool().map(Cell::Bool)) {
        Ok(cell) => cell,
        _ if value.is_unit() => Cell::Empty,
        _ => Cell::Text(types.show(value)),
    }
}

functions!(
    /// A table from an array of headers and an array of rows. `()` makes an empty cell.
    /// ```
    /// let t = table(["method", "steps"], [["bfs", 20], ["dfs", ()]]);
    /// assert_eq(t.to_string(), "method  steps\n------ ------\nbfs        20\ndfs");
    /// ```
    fn table(call: &Call, headers: List, rows: List) -> Fallible<SharedTable> {
        let row = |(row, n): (&Dynamic, usize)| match row.as_array_ref() {
            Ok(cells) if cells.len() == headers.len() => {
                Ok(cells.iter().map(|c| cell(c, call.types())).collect())
            }
            Ok(cells) => fail(format!(
                "row {n} has {} cells, but there are {} headers",
                cells.len(),
                headers.len()
            )),
            Err(_) => call.reject("a row must be an array", row),
        };
        Ok(Rc::new(Table {
            headers: headers.iter().map(|header| call.types().show(header)).collect(),
            rows: rows.iter().zip(1..).map(row).collect::<Fallible<_>>()?,
        }))
    }
);
