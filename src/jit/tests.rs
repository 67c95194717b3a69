//! The shapes of state that a domain can describe.

use std::rc::Rc;

use rhai::{AST, Dynamic, Engine, FnPtr};

use super::*;

/// A script with no imports or constants.
struct Plain(AST);

impl Host for Plain {
    fn function(
        &self,
        _: &Libraries,
        _: Option<&str>,
        name: &str,
        arity: usize,
        _: bool,
    ) -> Option<Script> {
        let definition = Rc::clone(self.0.shared_lib().get_script_fn(name, arity)?);
        Some(Script { definition, libraries: Vec::new() })
    }

    fn target(&self, within: &Libraries, function: &FnPtr, arity: usize) -> Option<Script> {
        self.function(within, None, function.fn_name(), arity, false)
    }

    fn value(&self, _: &Libraries, _: Option<&str>, _: &str) -> Option<Dynamic> {
        None
    }

    fn record(&self, _: &Dynamic) -> Option<Record> {
        None
    }
}

fn compiled(source: &str, inputs: &[Input]) -> Runner {
    let host = Plain(Engine::new().compile(source).unwrap());
    Compiler::default().compile(&FnPtr::new("f").unwrap(), inputs, &host).unwrap().0
}

#[test]
fn points_of_floats_and_of_integers() {
    let source = "fn f(at, goal) { abs(at[0] - goal[0]) / 2 + straight_line(at, goal) }";
    let (floats, ints) = (Dynamic::from_iter([4.0, 6.0]), Dynamic::from_iter([4_i64, 6]));
    for (point, other, expected) in [(&floats, &ints, 6.5), (&ints, &floats, 6.0)] {
        let (input, mut words) = (Input::like(point).unwrap(), Vec::new());
        assert!(input.write(other, &mut Vec::new()).is_none());
        input.write(point, &mut words).unwrap();
        let code = compiled(source, &[input, Input::Constant(Dynamic::from_iter([1_i64, 2]))]);
        assert_eq!(code.call(&words, &|| true).unwrap(), expected);
    }
}

#[test]
fn a_position_in_a_game() {
    let marks = |first, len| Column::Words { first, len, values: -1..=1 };
    let accessor = move |name: &str, _: Option<&[i64]>| {
        Some(match name {
            "cols" => Accessor::Constant(3_i64.into()),
            "turn" => Accessor::Entry(marks(6, 1), 0),
            "[]" => Accessor::Lookup(marks(0, 6)),
            "at" => Accessor::Grid(marks(0, 6), 3),
            _ => return None,
        })
    };
    let layout = Layout {
        name: "2x3 position".into(),
        type_name: "position",
        words: 7,
        kind: None,
        accessor: Box::new(accessor),
    };
    let code = compiled(
        "fn f(pos) { let sum = pos[0]; for col in 0..pos.cols { sum += pos.at(1, col) * 10 ** (col + 1); } sum * pos.turn }",
        &[Input::Record(Rc::new(layout))],
    );
    assert_eq!(code.call(&[1, 0, 0, -1, 0, 1, -1], &|| true).unwrap(), -991.0);
    // If a domain gives a value outside the range that it declared, the code must fault instead of
    // reading outside a table.
    assert!(code.call(&[1, 0, 0, 99, 0, 1, -1], &|| true).is_err());
}
