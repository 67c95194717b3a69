//! Reading and writing. Relative paths start at the working directory.

use std::io::{self, Write};
use std::path::Path;

use rhai::{Array, Dynamic, Map};
use serde_json::Value as Json;

use super::pictures::export;
use super::showing::printed;
use crate::formats::{controls, distances, files, json};
use crate::script::interface::{Call, Options, Registry, Text, functions, option};
use crate::script::runtime::{Alarm, Fallible, INF, OrFail, check_nesting, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
    // Rhai has a `to_json` for maps, which would win over ours and knows none of our types.
    registry.syntax(|engine, session| {
        let session = session.clone();
        engine.register_fn("to_json", move |context: rhai::NativeCallContext, map: Map| {
            to_json(&Call::new("to_json", &context, &session), &map.into())
        });
    });
}

fn from_json(json: Json, alarm: &Alarm) -> Fallible<Dynamic> {
    alarm.check()?;
    Ok(match json {
        Json::Null => Dynamic::UNIT,
        Json::Bool(value) => value.into(),
        Json::Number(n) => {
            n.as_i64().map_or_else(|| n.as_f64().unwrap_or_default().into(), Dynamic::from)
        }
        Json::String(text) => text.into(),
        Json::Array(items) => {
            items.into_iter().map(|item| from_json(item, alarm)).collect::<Fallible<_>>()?
        }
        Json::Object(map) => {
            let entries =
                map.into_iter().map(|(key, item)| Ok((key.into(), from_json(item, alarm)?)));
            entries.collect::<Fallible<Map>>()?.into()
        }
    })
}

/// Gathers text, and fails once the alarm has rung.
struct UntilAlarm<'a>(Vec<u8>, &'a Alarm);

impl Write for UntilAlarm<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.has_rung() { Err(io::ErrorKind::TimedOut.into()) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn json_of(value: &Dynamic, call: &Call) -> Fallible<Json> {
    check_nesting(value).map_err(|halt| call.session.halt(halt))?;
    call.types().to_json(value)
}

fn file_text(value: &Dynamic, extension: &str, call: &Call) -> Fallible<String> {
    let info = call.types().of(value);
    let own = info.map(|info| (info.to_file)(value, extension, call.types()));
    if let Some(text) = own.transpose()?.flatten() {
        return Ok(controls::protect(text));
    }
    match extension {
        "docx" | "xlsx" | "pdf" | "png" if value.is_string() => {
            call.note(&format!("a string is written as it is, so this is no real .{extension} file; see `help(document)`"));
            Ok(value.to_string())
        }
        _ if value.is_string() => Ok(value.to_string()),
        "plan" => super::planning::plan_file(value, call),
        "json" => json_of(value, call).and_then(|json| call.wait_for(move || json::layout(&json))),
        "txt" if info.is_some() => Ok(printed(value, call)? + "\n"),
        _ => fail(format!(
            "a value of type {} is saved as .json{}\nto write other text, save a string",
            call.types().name_of(value),
            if info.is_some() { " or .txt" } else { "" }
        )),
    }
}

functions!(
    /// The text of a file, with every line ending made `"\n"`.
    /// ```
    /// save("one\r\ntwo", "words.txt");
    /// assert_eq(read_text("words.txt").split("\n"), ["one", "two"]);
    /// ```
    #[options(encoding)]
    fn read_text(call: &Call, path: Text, options: Options) -> Fallible<String> {
        call.load_as(&path, options.get(&option::encoding)?, |text| Ok(text.to_owned()))
    }

    /// The value in a JSON file: objects become maps, and `null` becomes `()`.
    /// ```
    /// save(#{ trials: 100 }, "settings.json");
    /// assert_eq(load_json("settings.json").trials, 100);
    /// ```
    fn load_json(call: &Call, path: Text) -> Fallible<Dynamic> {
        from_json(call.load(&path, json::parse)?, call.types().alarm())
    }

    /// The distances between cities, as a square array of arrays, from a TSPLIB file or a plain matrix.
    /// Cities count from 0. The distances are integers, unless any has a fraction, and `INF` where there is no road.
    /// ```
    /// save("0 5 9\n5 0 4\n9 4 0", "cities.txt");
    /// assert_eq(load_distances("cities.txt")[0][2], 9);
    /// ```
    fn load_distances(call: &Call, path: Text) -> Fallible<Array> {
        let distances = call.load(&path, distances::parse)?;
        let (cities, are_whole) = (distances.cities(), distances.are_whole());
        call.session.reserve(cities.saturating_mul(cities), size_of::<Dynamic>())?;
        let value = |x: f64| match x.min(INF as f64) {
            x if are_whole => Dynamic::from_int(x as i64),
            x => x.into(),
        };
        let row = |from| {
            call.session.check()?;
            Ok(Dynamic::from_array((0..cities).map(|to| value(distances.get(from, to))).collect()))
        };
        (0..cities).map(row).collect()
    }

    /// Whether there is a file by this name.
    /// ```
    /// assert(!file_exists("no such file.txt"));
    /// ```
    fn file_exists(call: &Call, path: Text) -> bool {
        call.session.files.reading(Path::new(path.as_str()));
        Path::new(path.as_str()).metadata().is_ok_and(|found| !found.is_dir())
    }

    /// A path that means the same from every folder. `import` needs one for a file that is named in `ARGS`,
    /// since it starts from the importing file and not from the working directory.
    /// ```
    /// save("fn twice(n) { 2 * n }", "twice.rhai");
    /// import absolute_path("twice.rhai") as library;
    /// assert_eq(library::twice(4), 8);
    /// ```
    fn absolute_path(path: Text) -> Fallible<String> {
        Ok(std::path::absolute(path.as_str()).or_fail()?.display().to_string())
    }

    /// Writes a file, all at once or not at all. A string is written as it is. For other values the
    /// extension picks the format: `.json` for any data, `.txt` for boards, puzzles and the like, `.dot` for
    /// graphs, `.txt .csv .tsv .md` for tables, `.svg .png` for pictures and whatever `draw` takes,
    /// `.docx .html .md` for documents, and `.html` for a traced run.
    /// ```
    /// let p = puzzle("724506831");
    /// save(p, "saved.txt");
    /// assert_eq(load_puzzle("saved.txt"), p);
    /// ```
    fn save(call: &Call, value: &Dynamic, path: Text) -> Fallible<()> {
        let path = Path::new(path.as_str());
        let all = match export(value, path, call)? {
            Some(all) => all,
            None => {
                vec![(path.to_owned(), file_text(value, &files::extension(path), call)?.into())]
            }
        };
        // A text that the alarm has cut short must not replace a file.
        call.session.check()?;
        all.iter().try_for_each(|(path, _)| call.session.prepare_to_write(path))?;
        all.iter().try_for_each(|(path, bytes)| files::write(path, bytes)).or_fail()
    }

    /// A value as JSON text. Results leave out their time, so that the text repeats.
    /// ```
    /// assert_eq(to_json(#{ start: board("123x") }), `{"start":[[1,2],[3,0]]}`);
    /// ```
    fn to_json(call: &Call, value: &Dynamic) -> Fallible<String> {
        let mut text = UntilAlarm(Vec::new(), call.types().alarm());
        let written = serde_json::to_writer(&mut text, &json_of(value, call)?);
        text.1.check()?;
        written.or_fail()?;
        String::from_utf8(text.0).or_fail()
    }
);
