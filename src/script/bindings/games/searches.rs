//! The searches of games.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use crate::script::interface::{Call, Options, Registry, functions};
use crate::script::runtime::{Fallible, fail, number};
use crate::script::solving::{Analysis, GameAlgorithm, GameJob, GameMethod, Position};
use crate::search::Limits;
use crate::search::game::{Lookahead, Player};

pub(super) fn register(registry: &mut Registry) {
    registry.value::<Analysis>();
    registry.functions(bindings());
    registry.syntax(|engine, session| {
        let session = Rc::clone(session);
        engine.register_fn(
            "get$pruned",
            move |context: NativeCallContext, analysis: &mut Analysis| {
                analysis.pruned(&Call::new("pruned", &context, &session))
            },
        );
    });
}

fn value_with(call: &Call, position: Position, mover: Player) -> Fallible<Dynamic> {
    let position = match position.with_turn(mover) {
        Some(turned) => turned,
        _ if position.turn() == mover || position.outcome().is_some() => position,
        _ => return fail("it is the other player's turn, and in this game that cannot be changed"),
    };
    let job = GameJob::plain(call, GameMethod::AlphaBeta(Lookahead::default()), Limits::default());
    Ok(number(position.search(&job)?.value))
}

functions!(
    /// Searches the whole game tree. It takes `depth` and `evaluation` as `alpha_beta` does.
    /// ```
    /// let found = minimax(tictactoe());
    /// assert_eq([found.value, found.nodes], [0, 549946]);
    /// ```
    #[options(depth, compile, trace)]
    #[method(GameAlgorithm::Minimax)]
    fn minimax(
        position: Position,
        evaluation: Option<FnPtr>,
        options: Options,
    ) -> Fallible<Analysis> {
        position.search(&GameJob::new(evaluation, &options)?)
    }

    /// Minimax for a game of chance: where chance moves, the value is the mean of the values after its moves,
    /// weighted by their probabilities. `depth` counts every move, those of chance too. Outcomes and
    /// evaluations are averaged together, so they must be on one scale.
    /// ```
    /// let bet = game(#{
    ///     start: "choose",
    ///     turn: |s| if s == "toss" { 0 } else { 1 },
    ///     moves: |s| ["keep", "toss"],
    ///     chances: |s| [["heads", 0.5], ["tails", 0.5]],
    ///     play: |s, chosen| chosen,
    ///     outcome: |s| switch s { "keep" => 4, "heads" => 10, "tails" => 0 },
    /// });
    /// assert_eq([expectimax(bet).value, expectimax(bet).best_move], [5, "toss"]);
    /// ```
    #[options(depth, compile, trace)]
    #[method(GameAlgorithm::Expectimax)]
    fn expectimax(
        position: Position,
        evaluation: Option<FnPtr>,
        options: Options,
    ) -> Fallible<Analysis> {
        position.search(&GameJob::new(evaluation, &options)?)
    }

    /// Finds what `minimax` does, without the branches that cannot matter.
    /// With `depth` it looks only so many moves ahead, and there takes the word of `evaluation`: a
    /// function from a position to a number, higher being better for the first player (0 if there is
    /// none). A real win outranks any evaluation, unless the game is `scored`. With `max_seconds` or
    /// `max_nodes` it looks one move deeper each pass, and answers from the last pass that it finished.
    /// ```
    /// let found = alpha_beta(tictactoe());
    /// assert_eq([found.value, found.nodes], [0, 18297]);
    /// let glance = alpha_beta(tictactoe(), |pos| pos[4], #{ depth: 2, table: true });
    /// assert_eq([glance.best_move, glance.exact], [4, false]);
    /// ```
    #[options(depth, max_nodes, max_seconds, table, ordering, prune_equal, compile, trace)]
    #[method(GameAlgorithm::AlphaBeta)]
    fn alpha_beta(
        position: Position,
        evaluation: Option<FnPtr>,
        options: Options,
    ) -> Fallible<Analysis> {
        position.search(&GameJob::new(evaluation, &options)?)
    }

    /// Monte Carlo tree search: plays random games, more of them after the moves that have done
    /// well, and picks the move that it tried most. `value` is that move's mean outcome. It needs no
    /// evaluation function.
    /// ```
    /// assert_eq(mcts(connect_four("121212"), #{ playouts: 500 }).best_move, 1);
    /// ```
    #[options(playouts, exploration, max_seconds, seed, compile)]
    #[method(GameAlgorithm::Mcts)]
    fn mcts(position: Position, options: Options) -> Fallible<Analysis> {
        position.search(&GameJob::new(None, &options)?)
    }

    /// The exact value of a position and its best move, by the fastest method. On Connect Four it
    /// also gives `score`, and keeps what it has learnt for later calls. It is an error to run out of
    /// `max_seconds`.
    /// ```
    /// let found = solve(connect_four("4455"));
    /// assert_eq([found.value, found.score, found.line.len], [1, 18, 3]);
    /// ```
    #[options(max_seconds, compile)]
    #[method(GameAlgorithm::Solve)]
    fn solve(position: Position, options: Options) -> Fallible<Analysis> {
        position.search(&GameJob::new(None, &options)?)
    }

    /// The value of a position with x to move, whoever's turn it is.
    /// ```
    /// assert_eq(max_value(tictactoe("xx.oo....")), 1);
    /// ```
    fn max_value(call: &Call, position: Position) -> Fallible<Dynamic> {
        value_with(call, position, Player::Max)
    }

    /// The value of a position with o to move, whoever's turn it is.
    /// ```
    /// assert_eq(min_value(tictactoe("xx.oo....")), -1);
    /// ```
    fn min_value(call: &Call, position: Position) -> Fallible<Dynamic> {
        value_with(call, position, Player::Min)
    }
);
