//! `rerun`: a script that runs part of its work in a process of its own.

use std::path::Path;

use rhai::{Array, Dynamic, Map};

use crate::script::interface::{Call, Options, Registry, functions, option};
use crate::script::runtime::{Fallible, Settings, fail};

pub(super) fn register(registry: &mut Registry) {
    registry.functions(bindings());
}

functions!(
    /// Runs this script's file again in a process of its own, with other `ARGS`, so that nothing that
    /// happens there can stop or disturb this one. It gives a map of the `output` that was printed and the
    /// first line of the `error`, one of which is `()`. That process has the limits of a script under
    /// `--test`, and in it `exit`, `save` and journals are errors.
    /// ```
    /// if ARGS.is_empty() {
    ///     assert_eq(rerun(["21"]).output, "42\n");
    ///     assert(rerun(["0"], #{ max_seconds: 0.1 }).error != ());
    /// } else {
    ///     while ARGS[0] == "0" {}
    ///     print(2 * parse_int(ARGS[0]));
    /// }
    /// ```
    #[options(max_seconds)]
    fn rerun(call: &Call, args: Array, options: Options) -> Fallible<Dynamic> {
        let session = call.session;
        if session.settings.is_rerun {
            return fail(
                "a script that `rerun` began cannot call it\ntell the two runs apart by `ARGS`",
            );
        }
        let spot = session.locate(call.context.call_position());
        let Some(script) =
            spot.as_ref().map(|spot| Path::new(&spot.source.name)).filter(|it| it.is_file())
        else {
            return fail("only a script in a file can be run again");
        };
        let settings = Settings {
            args: args.iter().map(|arg| call.types().show(arg)).collect(),
            max_seconds: options.get(&option::max_seconds)?,
            threads: Some(session.threads()),
            is_rerun: true,
            ..session.settings.clone()
        };
        let Some(ended) = session.console.run_process(script, &settings) else {
            return fail("rerun needs the heurpad program, and this workbench is inside another");
        };
        session.check()?;
        let [output, error]: [Dynamic; 2] = match ended {
            Ok(output) => [output.into(), Dynamic::UNIT],
            Err(reason) => [Dynamic::UNIT, reason.into()],
        };
        Ok(Map::from([("output".into(), output), ("error".into(), error)]).into())
    }
);
