/// heurpad's functions, for editors. Made from the doc comments in src/script.
module static;

/// the integer 10^15, larger than any cost; an estimate of `INF` or more marks a dead end
const INF: ?;

/// the arguments after the script's name, as an array of strings
const ARGS: ?;

/// the folder of the script that was run; `"."` if there is none
const SCRIPT_DIR: ?;

/// Breadth-first search: finds the path with the fewest moves, whatever they cost.
fn bfs(problem: problem) -> result;

/// Breadth-first search: finds the path with the fewest moves, whatever they cost.
fn bfs(problem: problem, options: Map) -> result;

/// Depth-first search: follows the first move as far as it goes, and never returns to a state. Its path may be very long.
fn dfs(problem: problem) -> result;

/// Depth-first search: follows the first move as far as it goes, and never returns to a state. Its path may be very long.
fn dfs(problem: problem, options: Map) -> result;

/// Uniform cost search, or Dijkstra's algorithm: finds the cheapest path.
fn ucs(problem: problem) -> result;

/// Uniform cost search, or Dijkstra's algorithm: finds the cheapest path.
fn ucs(problem: problem, options: Map) -> result;

/// Iterative deepening: finds the path with the fewest moves, in almost no memory.
fn iddfs(problem: problem) -> result;

/// Iterative deepening: finds the path with the fewest moves, in almost no memory.
fn iddfs(problem: problem, options: Map) -> result;

/// Greedy best-first search: expands the state that looks nearest to the goal. It is quick, and its path is seldom the cheapest.
fn greedy(problem: problem) -> result;

/// Greedy best-first search: expands the state that looks nearest to the goal. It is quick, and its path is seldom the cheapest.
fn greedy(problem: problem, heuristic: FnPtr) -> result;

/// Greedy best-first search: expands the state that looks nearest to the goal. It is quick, and its path is seldom the cheapest.
fn greedy(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// A* search: finds the cheapest path if the heuristic never overestimates. Without a heuristic it uses the domain's standard one.
fn astar(problem: problem) -> result;

/// A* search: finds the cheapest path if the heuristic never overestimates. Without a heuristic it uses the domain's standard one.
fn astar(problem: problem, heuristic: FnPtr) -> result;

/// A* search: finds the cheapest path if the heuristic never overestimates. Without a heuristic it uses the domain's standard one.
fn astar(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// Iterative deepening A*: finds a path as cheap as that of `astar`, in almost no memory. It suits problems with few different costs, such as the 15-puzzle; for others, see `budgeted`.
fn ida_star(problem: problem) -> result;

/// Iterative deepening A*: finds a path as cheap as that of `astar`, in almost no memory. It suits problems with few different costs, such as the 15-puzzle; for others, see `budgeted`.
fn ida_star(problem: problem, heuristic: FnPtr) -> result;

/// Iterative deepening A*: finds a path as cheap as that of `astar`, in almost no memory. It suits problems with few different costs, such as the 15-puzzle; for others, see `budgeted`.
fn ida_star(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// The steps that lead from a state of a problem, or from a vertex of a graph, in the order in which searches try them.
fn successors(problem: ?, state: ?) -> Array;

/// Searches from the start and from the goal at once: finds the cheapest path, and each side need go only half way. A problem of one's own needs a `goal` and `predecessors`. It uses a heuristic only if it is given one, which must never overestimate, and which going backwards gets the start as its `goal`. It trusts `predecessors` to give every step.
fn bidirectional(problem: problem) -> result;

/// Searches from the start and from the goal at once: finds the cheapest path, and each side need go only half way. A problem of one's own needs a `goal` and `predecessors`. It uses a heuristic only if it is given one, which must never overestimate, and which going backwards gets the start as its `goal`. It trusts `predecessors` to give every step.
fn bidirectional(problem: problem, heuristic: FnPtr) -> result;

/// Searches from the start and from the goal at once: finds the cheapest path, and each side need go only half way. A problem of one's own needs a `goal` and `predecessors`. It uses a heuristic only if it is given one, which must never overestimate, and which going backwards gets the start as its `goal`. It trusts `predecessors` to give every step.
fn bidirectional(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// Recursive best-first search: finds a path as cheap as that of `astar`, in almost no memory. It forgets a subtree whenever another looks better, and so may expand a state many times.
fn rbfs(problem: problem) -> result;

/// Recursive best-first search: finds a path as cheap as that of `astar`, in almost no memory. It forgets a subtree whenever another looks better, and so may expand a state many times.
fn rbfs(problem: problem, heuristic: FnPtr) -> result;

/// Recursive best-first search: finds a path as cheap as that of `astar`, in almost no memory. It forgets a subtree whenever another looks better, and so may expand a state many times.
fn rbfs(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// Budgeted tree search: finds a path as cheap as that of `ida_star`, in as little memory. It raises its bound so that each pass is several times as large as the last, and so needs few where costs are real numbers.
fn budgeted(problem: problem) -> result;

/// Budgeted tree search: finds a path as cheap as that of `ida_star`, in as little memory. It raises its bound so that each pass is several times as large as the last, and so needs few where costs are real numbers.
fn budgeted(problem: problem, heuristic: FnPtr) -> result;

/// Budgeted tree search: finds a path as cheap as that of `ida_star`, in as little memory. It raises its bound so that each pass is several times as large as the last, and so needs few where costs are real numbers.
fn budgeted(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// Focal search: of the states whose f is within `weight` times the least f, expands the one that looks nearest to the goal. The path costs at most `weight` times the least, if the heuristic never overestimates.
fn focal(problem: problem) -> result;

/// Focal search: of the states whose f is within `weight` times the least f, expands the one that looks nearest to the goal. The path costs at most `weight` times the least, if the heuristic never overestimates.
fn focal(problem: problem, heuristic: FnPtr) -> result;

/// Focal search: of the states whose f is within `weight` times the least f, expands the one that looks nearest to the goal. The path costs at most `weight` times the least, if the heuristic never overestimates.
fn focal(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// Anytime A*: finds a first path soon, by weighted A*, and then cheaper ones, until the cheapest is proved or a limit comes. It is solved if it has any path; its `bound` says how much cheaper one might be, and its `improvements` lists them all.
fn anytime(problem: problem) -> result;

/// Anytime A*: finds a first path soon, by weighted A*, and then cheaper ones, until the cheapest is proved or a limit comes. It is solved if it has any path; its `bound` says how much cheaper one might be, and its `improvements` lists them all.
fn anytime(problem: problem, heuristic: FnPtr) -> result;

/// Anytime A*: finds a first path soon, by weighted A*, and then cheaper ones, until the cheapest is proved or a limit comes. It is solved if it has any path; its `bound` says how much cheaper one might be, and its `improvements` lists them all.
fn anytime(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// Beam search: goes level by level, and keeps only the `width` states of least g + h in each. It needs little memory, but may miss the cheapest path, or be stuck where there is one.
fn beam(problem: problem) -> result;

/// Beam search: goes level by level, and keeps only the `width` states of least g + h in each. It needs little memory, but may miss the cheapest path, or be stuck where there is one.
fn beam(problem: problem, heuristic: FnPtr) -> result;

/// Beam search: goes level by level, and keeps only the `width` states of least g + h in each. It needs little memory, but may miss the cheapest path, or be stuck where there is one.
fn beam(problem: problem, heuristic: FnPtr, options: Map) -> result;

/// Finds an optimal solution by the fastest exact method. For a puzzle that is IDA* on all cores, with pattern tables chosen by the puzzle's size and difficulty and by what is cached. So the answer repeats from run to run, but the counts may not, and they are not printed. A problem written in script is searched from both ends if its rules only move values about. `predecessors` is not used. A constraint problem is searched with strong propagation, for as many `solutions` as are wanted.
fn solve(subject: ?) -> result;

/// Finds an optimal solution by the fastest exact method. For a puzzle that is IDA* on all cores, with pattern tables chosen by the puzzle's size and difficulty and by what is cached. So the answer repeats from run to run, but the counts may not, and they are not printed. A problem written in script is searched from both ends if its rules only move values about. `predecessors` is not used. A constraint problem is searched with strong propagation, for as many `solutions` as are wanted.
fn solve(subject: ?, options: Map) -> result;

/// Hill climbing that moves to the best neighbour, breaking ties at random, and is stuck when none is better. On a path problem it descends the heuristic.
fn steepest_descent(subject: ?) -> result;

/// Hill climbing that moves to the best neighbour, breaking ties at random, and is stuck when none is better. On a path problem it descends the heuristic.
fn steepest_descent(subject: ?, heuristic: FnPtr) -> result;

/// Hill climbing that moves to the best neighbour, breaking ties at random, and is stuck when none is better. On a path problem it descends the heuristic.
fn steepest_descent(subject: ?, heuristic: FnPtr, options: Map) -> result;

/// Hill climbing that tries one random neighbour an iteration, and moves there if it is better. It cannot tell a local minimum, so it fails with the status `"limit"`.
fn first_choice(subject: ?) -> result;

/// Hill climbing that tries one random neighbour an iteration, and moves there if it is better. It cannot tell a local minimum, so it fails with the status `"limit"`.
fn first_choice(subject: ?, heuristic: FnPtr) -> result;

/// Hill climbing that tries one random neighbour an iteration, and moves there if it is better. It cannot tell a local minimum, so it fails with the status `"limit"`.
fn first_choice(subject: ?, heuristic: FnPtr, options: Map) -> result;

/// Tries one random neighbour an iteration, and moves there if `accept_next` agrees at the schedule's temperature.
fn simulated_annealing(subject: ?) -> result;

/// Tries one random neighbour an iteration, and moves there if `accept_next` agrees at the schedule's temperature.
fn simulated_annealing(subject: ?, heuristic: FnPtr) -> result;

/// Tries one random neighbour an iteration, and moves there if `accept_next` agrees at the schedule's temperature.
fn simulated_annealing(subject: ?, heuristic: FnPtr, options: Map) -> result;

/// Tabu search: moves to the best neighbour, even if it is worse, but never to one of the last `tenure` states that it has left. If it fails, it gives the best state that it met.
fn tabu(subject: ?) -> result;

/// Tabu search: moves to the best neighbour, even if it is worse, but never to one of the last `tenure` states that it has left. If it fails, it gives the best state that it met.
fn tabu(subject: ?, heuristic: FnPtr) -> result;

/// Tabu search: moves to the best neighbour, even if it is worse, but never to one of the last `tenure` states that it has left. If it fails, it gives the best state that it met.
fn tabu(subject: ?, heuristic: FnPtr, options: Map) -> result;

/// Local beam search: begins with the subject and random states, `width` in all, and keeps the best `width` different states among all their neighbours. If it fails, it gives the best state that it met.
fn local_beam(subject: ?) -> result;

/// Local beam search: begins with the subject and random states, `width` in all, and keeps the best `width` different states among all their neighbours. If it fails, it gives the best state that it met.
fn local_beam(subject: ?, heuristic: FnPtr) -> result;

/// Local beam search: begins with the subject and random states, `width` in all, and keeps the best `width` different states among all their neighbours. If it fails, it gives the best state that it met.
fn local_beam(subject: ?, heuristic: FnPtr, options: Map) -> result;

/// A genetic algorithm; an iteration is a generation. Each parent is the better of two random members, and a child is their crossover, perhaps moved to a random neighbour. The best state always survives. Paths cannot be crossed, so on a path problem children only mutate.
fn genetic(subject: ?) -> result;

/// A genetic algorithm; an iteration is a generation. Each parent is the better of two random members, and a child is their crossover, perhaps moved to a random neighbour. The best state always survives. Paths cannot be crossed, so on a path problem children only mutate.
fn genetic(subject: ?, heuristic: FnPtr) -> result;

/// A genetic algorithm; an iteration is a generation. Each parent is the better of two random members, and a child is their crossover, perhaps moved to a random neighbour. The best state always survives. Paths cannot be crossed, so on a path problem children only mutate.
fn genetic(subject: ?, heuristic: FnPtr, options: Map) -> result;

/// True with probability e^(delta_e / t), where `delta_e` is the old score less the new. So it is always true for a move that is no worse, and never for a worse one once `t` <= 0.
fn accept_next(delta_e: ?, t: ?) -> bool;

/// Always 0, on any problem. A* with it is uniform cost search.
fn zero(state: ?) -> int;

/// Always 0, on any problem. A* with it is uniform cost search.
fn zero(state: ?, goal: ?) -> int;

/// The number of tiles that are out of place. The blank is not a tile.
fn misplaced(board: ?) -> int;

/// The number of tiles that are out of place. The blank is not a tile.
fn misplaced(board: ?, goal: ?) -> int;

/// The rows and columns between each tile and its place, summed. It is the standard heuristic for sliding tiles, and for a grid with four moves, where it takes two cells `[x, y]`.
fn manhattan(state: ?) -> ?;

/// The rows and columns between each tile and its place, summed. It is the standard heuristic for sliding tiles, and for a grid with four moves, where it takes two cells `[x, y]`.
fn manhattan(state: ?, goal: ?) -> ?;

/// The distance between two cells by straight and diagonal steps, with no walls in the way. It is the standard heuristic for a grid with eight moves.
fn octile(cell: ?, goal: ?) -> ?;

/// `manhattan`, plus two moves for each tile that must leave its own row or column to let others pass.
fn linear_conflict(board: ?) -> int;

/// `manhattan`, plus two moves for each tile that must leave its own row or column to let others pass.
fn linear_conflict(board: ?, goal: ?) -> int;

/// The distance as the crow flies. It is the standard heuristic for a scene, and for a graph with positions unless some edge costs less than its length. Called directly, it takes two points `[x, y]`.
fn straight_line(point: ?, goal: ?) -> float;

/// A heuristic that gives the largest of several estimates. It is admissible if they all are, which their sum is not.
fn max_of(heuristics: Array) -> FnPtr;

/// A heuristic for a problem written in script, derived from its rules. `project` maps a state to a simpler one, on which the same rules run, and the estimate is the true distance there. A note says whether it is proved sound. It also serves problems that differ only in their start, and its table is made again if something that the rules read has changed.
fn abstraction(problem: ?, project: ?) -> FnPtr;

/// The same heuristic under another name, for results and reports.
fn named(label: String, heuristic: FnPtr) -> FnPtr;

/// Tests whether a heuristic is admissible and consistent, and shows the counterexample nearest the goal. On the 8-puzzle or a graph it tries every state that can reach the goal, so the answer is a proof. In a space of more than `max_nodes` states (250,000) it tries that many nearest the goal, and samples beyond them. At `max_seconds` it gives what it has found by then.
fn check_heuristic(problem: problem, heuristic: FnPtr) -> check;

/// Tests whether a heuristic is admissible and consistent, and shows the counterexample nearest the goal. On the 8-puzzle or a graph it tries every state that can reach the goal, so the answer is a proof. In a space of more than `max_nodes` states (250,000) it tries that many nearest the goal, and samples beyond them. At `max_seconds` it gives what it has found by then.
fn check_heuristic(problem: problem, heuristic: FnPtr, options: Map) -> check;

/// Tests whether the first heuristic is never below the second, on the states that `check_heuristic` tries.
fn dominates(problem: problem, first: FnPtr, second: FnPtr) -> dominance;

/// Tests whether the first heuristic is never below the second, on the states that `check_heuristic` tries.
fn dominates(problem: problem, first: FnPtr, second: FnPtr, options: Map) -> dominance;

/// A board of 2x2 to 10x10 cells, from text, from an array of rows, or from a flat array that fills a square. Rows end at `/` or a line's end. The blank is `x`, `0`, `_`, `.`, `-` or `b`.
fn board(tiles: ?) -> board;

/// The tile in a row and a column, both counted from 0.
fn at(board: board, row: int, col: int) -> int;

/// The cell that holds a tile.
fn cell_of(board: board, tile: int) -> int;

/// The row that holds a tile.
fn row_of(board: board, tile: int) -> int;

/// The column that holds a tile.
fn col_of(board: board, tile: int) -> int;

/// The boards one move away, as the blank goes up, left, right and down.
fn neighbors(board: board) -> Array;

/// The tiles in row order.
fn to_array(board: board) -> Array;

/// The problem of sliding `start` into `goal`. The default goal is 1, 2, ... with the blank last.
fn puzzle(start: ?) -> puzzle;

/// The problem of sliding `start` into `goal`. The default goal is 1, 2, ... with the blank last.
fn puzzle(start: ?, goal: ?) -> puzzle;

/// Reads a start board and a goal board, or one board with or without its size above it.
fn load_puzzle(path: String) -> puzzle;

/// Reads a start board and a goal board, or one board with or without its size above it.
fn load_puzzle(path: String, options: Map) -> puzzle;

/// Reads an array of puzzles: one board a line, with or without a number before it.
fn load_puzzles(path: String) -> Array;

/// Reads an array of puzzles: one board a line, with or without a number before it.
fn load_puzzles(path: String, options: Map) -> Array;

/// An array of puzzles, uniform over the solvable boards, or with shortest solutions of exactly `depth` moves. Those too are uniform on the 8-puzzle, and elsewhere while there are under 100,000 boards at each lesser depth; deeper ones are the ends of random walks from the goal.
fn random_puzzles(rows: int, cols: int, count: int) -> Array;

/// An array of puzzles, uniform over the solvable boards, or with shortest solutions of exactly `depth` moves. Those too are uniform on the 8-puzzle, and elsewhere while there are under 100,000 boards at each lesser depth; deeper ones are the ends of random walks from the goal.
fn random_puzzles(rows: int, cols: int, count: int, options: Map) -> Array;

/// The first assignment's report on one result or an array of them, as a string. It shows the states of a puzzle, or of a problem or landscape that has a `show`.
fn report(runs: ?) -> String;

/// The first assignment's report on one result or an array of them, as a string. It shows the states of a puzzle, or of a problem or landscape that has a `show`.
fn report(runs: ?, options: Map) -> String;

/// A heuristic for sliding tiles that adds up a cost for each tile, the blank left out. The function takes `(tile, cell, goal)`. It is called once for each tile and cell before a search, which then runs as fast as with `manhattan` if the costs are small whole numbers.
fn per_tile(cost: FnPtr) -> FnPtr;

/// The strongest kind of heuristic for sliding tiles: the sum of exact distances for groups of tiles, read from tables. Give the groups, or name a partition: `"5-5-5"`, `"6-6-3"` or `"7-8"` for 4x4, `"6-6-6-6"` for 5x5. A tile in no group counts by its Manhattan distance. It works for any goal and up to 25 cells. The tables are built at first use, and large ones are kept on disk. `"strongest"` gives the best tables that `solve` knows for the board and that fit the memory limit, or `linear_conflict` if there are none.
fn pattern_database(partition: ?) -> FnPtr;

/// A placement from the row of each column's queen, counted from 0.
fn queens(rows: Array) -> queens;

/// `n` queens, each in a random row of its column.
fn random_queens(n: int) -> queens;

/// The pairs of queens that attack each other, each counted once, whatever stands between them.
fn attack_score(queens: queens) -> int;

/// The placement with one random queen moved to a different row of its column.
fn next_position(queens: queens) -> queens;

/// Repairs a placement by moving attacked queens to their safest rows. Given a number, it makes its own start, with nearly every queen safe, and takes linear time: millions of queens are no trouble. Given a constraint problem, it moves a variable that is in conflict to its best value. The default `max_steps` is 100,000 + 100 n.
fn min_conflicts(subject: ?) -> result;

/// Repairs a placement by moving attacked queens to their safest rows. Given a number, it makes its own start, with nearly every queen safe, and takes linear time: millions of queens are no trouble. Given a constraint problem, it moves a variable that is in conflict to its best value. The default `max_steps` is 100,000 + 100 n.
fn min_conflicts(subject: ?, options: Map) -> result;

/// The row of each column's queen.
fn to_array(queens: queens) -> Array;

/// The attacking pairs, given the row of each column's queen.
fn attack_score(rows: Array) -> int;

/// A copy of the rows, with one random queen moved to a different row.
fn next_position(rows: Array) -> Array;

/// A constraint problem. `domains` is a map or a dict from each variable to an array or a range of its values, or an array of those, whose variables are 0, 1, and so on. Variables and values are tried in the order that they have there, which for a map is alphabetical. `constraints` is an array. `show`, if it is given, turns an assignment into text for pictures and pages.
fn csp(definition: ?) -> csp;

/// A constraint on an array of variables. `test` takes one value for each, and returns whether they are allowed. Its answers may be remembered, so it must depend on nothing that changes during a search.
fn constraint(variables: ?, test: FnPtr) -> constraint;

/// The constraint that no two of these variables have equal values.
fn all_different(variables: ?) -> constraint;

/// The textbook's search of a constraint problem. Its `expanded` counts the variables chosen, and its `generated` the values tried. `solve` is faster, and `min_conflicts` is the local search.
fn backtracking(csp: csp) -> result;

/// The textbook's search of a constraint problem. Its `expanded` counts the variables chosen, and its `generated` the values tried. `solve` is faster, and `min_conflicts` is the local search.
fn backtracking(csp: csp, options: Map) -> result;

/// The domains once they are arc consistent, in the form in which they were given. It stops at the first that becomes empty, since there is then no solution.
fn ac3(csp: csp) -> ?;

/// The domains once they are arc consistent, in the form in which they were given. It stops at the first that becomes empty, since there is then no solution.
fn ac3(csp: csp, options: Map) -> ?;

/// Checks an assignment, or the `state` of a result. Its `reason` names the first constraint that is broken.
fn verify(csp: csp, assignment: ?) -> verdict;

/// The problem of getting from one place to another in a graph, a scene or a grid. By default it goes from a graph's first vertex to its last, or between the ends that a scene or a grid has marked.
fn route(map: ?) -> route;

/// The problem of getting from one place to another in a graph, a scene or a grid. By default it goes from a graph's first vertex to its last, or between the ends that a scene or a grid has marked.
fn route(map: ?, from: ?) -> route;

/// The problem of getting from one place to another in a graph, a scene or a grid. By default it goes from a graph's first vertex to its last, or between the ends that a scene or a grid has marked.
fn route(map: ?, from: ?, to: ?) -> route;

/// The graph of every pair of points that see each other in a scene. Vertex 0 is the route's start, the corners follow, and the goal is last. Saved as `.txt`, it is an exercise in the course's format.
fn visibility_graph(route: route) -> graph;

/// Jump point search: A* on a grid, passing over the cells where no cheapest path needs to turn. It finds the same cost many times faster, and gives the path cell by cell. Its counts are of jump points.
fn jps(route: route) -> result;

/// Jump point search: A* on a grid, passing over the cells where no cheapest path needs to turn. It finds the same cost many times faster, and gives the path cell by cell. Its counts are of jump points.
fn jps(route: route, heuristic: FnPtr) -> result;

/// Jump point search: A* on a grid, passing over the cells where no cheapest path needs to turn. It finds the same cost many times faster, and gives the path cell by cell. Its counts are of jump points.
fn jps(route: route, heuristic: FnPtr, options: Map) -> result;

/// A graph from its edges, each `[from, to]` or `[from, to, cost]`. A missing cost is the distance between the ends if there are positions, and else 1.
fn graph(edges: Array) -> graph;

/// A graph from its edges, each `[from, to]` or `[from, to, cost]`. A missing cost is the distance between the ends if there are positions, and else 1.
fn graph(edges: Array, options: Map) -> graph;

/// Reads a graph: an edge list (CSV, TSV or plain text), an adjacency list, a matrix, the navigation assignment's format, node-link JSON, GraphML, DOT, or a DIMACS `.gr` file with the `.co` file beside it.
fn load_graph(path: String) -> graph;

/// Reads a graph: an edge list (CSV, TSV or plain text), an adjacency list, a matrix, the navigation assignment's format, node-link JSON, GraphML, DOT, or a DIMACS `.gr` file with the `.co` file beside it.
fn load_graph(path: String, options: Map) -> graph;

/// Where a vertex is, as `[x, y]`; `()` if it has no position.
fn position(graph: graph, vertex: ?) -> ?;

/// A scene from its obstacles. Each is an array of corners in either winding, convex or not; or, if it has holes, an array of such rings with its outline first. They may touch and overlap.
fn scene(obstacles: Array) -> scene;

/// Reads a scene from JSON, GeoJSON, WKT or plain text, with its start and goal if it has them.
fn load_scene(path: String) -> scene;

/// Reads a scene from JSON, GeoJSON, WKT or plain text, with its start and goal if it has them.
fn load_scene(path: String, options: Map) -> scene;

/// A grid from its text, a row a line. `#`, `@`, `%` and `1` are walls; `.`, `0` and a space are open; `S` and `G` mark the start and the goal. Berkeley's and CS50's mazes are read too, and the options name any other characters. A diagonal move cuts no wall's corner, unless `cut_corners`.
fn grid(text: String) -> grid;

/// A grid from its text, a row a line. `#`, `@`, `%` and `1` are walls; `.`, `0` and a space are open; `S` and `G` mark the start and the goal. Berkeley's and CS50's mazes are read too, and the options name any other characters. A diagonal move cuts no wall's corner, unless `cut_corners`.
fn grid(text: String, options: Map) -> grid;

/// Reads a maze as `grid` takes it, or a Moving AI `.map` file.
fn load_grid(path: String) -> grid;

/// Reads a maze as `grid` takes it, or a Moving AI `.map` file.
fn load_grid(path: String, options: Map) -> grid;

/// Whether a cell is on the grid, and is no wall.
fn is_open(grid: grid, cell: ?) -> bool;

/// The cells that were typed as this character, in reading order.
fn find(grid: grid, character: ?) -> Array;

/// Reads a Moving AI `.scen` file, as an array of `#{ start, goal, optimal }`.
fn load_scenarios(path: String) -> Array;

/// A planning task from its two files: STRIPS or ADL, with action costs. Every name is in lower case, and a move is text such as `"(stack a b)"`.
fn load_pddl(domain: String, problem: String) -> task;

/// A planning task from its two files: STRIPS or ADL, with action costs. Every name is in lower case, and a move is text such as `"(stack a b)"`.
fn load_pddl(domain: String, problem: String, options: Map) -> task;

/// As `load_pddl`, from the two texts themselves.
fn pddl(domain: String, problem: String) -> task;

/// The moves in a plan's file, as `verify` takes them. `save(run, "best.plan")` writes such a file.
fn load_plan(path: String) -> Array;

/// Whether a fact is true in a task's state, or is required by its goal. The objects may also be one array, and the whole fact may be its text.
fn holds(state: ?, predicate: ?) -> bool;

/// Whether a fact is true in a task's state, or is required by its goal. The objects may also be one array, and the whole fact may be its text.
fn holds(state: ?, predicate: ?, a: ?) -> bool;

/// Whether a fact is true in a task's state, or is required by its goal. The objects may also be one array, and the whole fact may be its text.
fn holds(state: ?, predicate: ?, a: ?, b: ?) -> bool;

/// Whether a fact is true in a task's state, or is required by its goal. The objects may also be one array, and the whole fact may be its text.
fn holds(state: ?, predicate: ?, a: ?, b: ?, c: ?) -> bool;

/// Whether a fact is true in a task's state, or is required by its goal. The objects may also be one array, and the whole fact may be its text.
fn holds(state: ?, predicate: ?, a: ?, b: ?, c: ?, d: ?) -> bool;

/// Whether a fact is true in a task's state, or is required by its goal. The objects may also be one array, and the whole fact may be its text.
fn holds(state: ?, predicate: ?, a: ?, b: ?, c: ?, d: ?, e: ?) -> bool;

/// Whether a fact is true in a task's state, or is required by its goal. The objects may also be one array, and the whole fact may be its text.
fn holds(state: ?, predicate: ?, a: ?, b: ?, c: ?, d: ?, e: ?, f: ?) -> bool;

/// The facts that are true in a task's state, or that its goal requires. Those of a predicate are arrays of objects; without a predicate they are all given, as text.
fn facts(state: ?) -> Array;

/// The facts that are true in a task's state, or that its goal requires. Those of a predicate are arrays of objects; without a predicate they are all given, as text.
fn facts(state: ?, predicate: String) -> Array;

/// The names of a task's objects, or of those of one type, in the order of their declaration. A state and a goal give those of their task.
fn objects(task: ?) -> Array;

/// The names of a task's objects, or of those of one type, in the order of their declaration. A state and a goal give those of their task.
fn objects(task: ?, of_type: String) -> Array;

/// The number of the conditions in a planning task's goal that do not hold. It may overestimate.
fn goal_count(state: task_state) -> ?;

/// The number of the conditions in a planning task's goal that do not hold. It may overestimate.
fn goal_count(state: task_state, goal: task_goal) -> ?;

/// The cost of a planning task's dearest goal fact, if no action deleted anything and each needed only its dearest precondition. It is admissible and consistent.
fn h_max(state: task_state) -> ?;

/// The cost of a planning task's dearest goal fact, if no action deleted anything and each needed only its dearest precondition. It is admissible and consistent.
fn h_max(state: task_state, goal: task_goal) -> ?;

/// As `h_max`, with sums in place of maxima. It is better informed, and may overestimate.
fn h_add(state: task_state) -> ?;

/// As `h_max`, with sums in place of maxima. It is better informed, and may overestimate.
fn h_add(state: task_state, goal: task_goal) -> ?;

/// The cost of a plan that would work if no action deleted anything. It may overestimate, and is the usual choice for `greedy`, above all with the option `preferred`.
fn h_ff(state: task_state) -> ?;

/// The cost of a plan that would work if no action deleted anything. It may overestimate, and is the usual choice for `greedy`, above all with the option `preferred`.
fn h_ff(state: task_state, goal: task_goal) -> ?;

/// The landmark-cut heuristic: admissible, and at least `h_max`. It is the standard heuristic for a planning task. With conditional effects it is an error, and the standard one is `h_max`.
fn lm_cut(state: task_state) -> ?;

/// The landmark-cut heuristic: admissible, and at least `h_max`. It is the standard heuristic for a planning task. With conditional effects it is an error, and the standard one is `h_max`.
fn lm_cut(state: task_state, goal: task_goal) -> ?;

/// A tic-tac-toe position: the empty board, or nine cells of `x`, `o`, and `.` or space. The marks tell who is to move, x having begun. If `mover`, `"x"` or `"o"`, is given, any counts of marks are accepted.
fn tictactoe() -> position;

/// A tic-tac-toe position: the empty board, or nine cells of `x`, `o`, and `.` or space. The marks tell who is to move, x having begun. If `mover`, `"x"` or `"o"`, is given, any counts of marks are accepted.
fn tictactoe(text: String) -> position;

/// A tic-tac-toe position: the empty board, or nine cells of `x`, `o`, and `.` or space. The marks tell who is to move, x having begun. If `mover`, `"x"` or `"o"`, is given, any counts of marks are accepted.
fn tictactoe(text: String, mover: String) -> position;

/// An empty board of `m` rows and `n` columns, at most 19 each, on which `k` marks in a row win. A move is the number of a cell.
fn mnk(m: int, n: int, k: int) -> position;

/// Connect Four: the empty board, or the position after some moves. A move is a column, from 1 to 7. As in every game, cells, and the rows and columns of `at`, count from 0 at the top left.
fn connect_four() -> position;

/// Connect Four: the empty board, or the position after some moves. A move is a column, from 1 to 7. As in every game, cells, and the rows and columns of `at`, count from 0 at the top left.
fn connect_four(moves: String) -> position;

/// A game that is written out as its tree. An array is a position, whose items are its children, and a number is a leaf. The first player, who maximises, moves at the root, and the players take turns. A move is the number of a child, from 0 at the left. `pos.state` is the tree below a position.
fn game_tree(nested_arrays: ?) -> position;

/// The position after a move. The position itself is unchanged.
fn play(position: position, chosen: ?) -> position;

/// The mark in a row and a column, both counted from 0 at the top left: 1, -1 or 0.
fn at(position: position, row: int, col: int) -> int;

/// 1 if the first player has won, -1 if the second has, and else 0.
fn winner(position: position) -> int;

/// Searches the whole game tree. It takes `depth` and `evaluation` as `alpha_beta` does.
fn minimax(position: position) -> analysis;

/// Searches the whole game tree. It takes `depth` and `evaluation` as `alpha_beta` does.
fn minimax(position: position, evaluation: FnPtr) -> analysis;

/// Searches the whole game tree. It takes `depth` and `evaluation` as `alpha_beta` does.
fn minimax(position: position, evaluation: FnPtr, options: Map) -> analysis;

/// Minimax for a game of chance: where chance moves, the value is the mean of the values after its moves, weighted by their probabilities. `depth` counts every move, those of chance too. Outcomes and evaluations are averaged together, so they must be on one scale.
fn expectimax(position: position) -> analysis;

/// Minimax for a game of chance: where chance moves, the value is the mean of the values after its moves, weighted by their probabilities. `depth` counts every move, those of chance too. Outcomes and evaluations are averaged together, so they must be on one scale.
fn expectimax(position: position, evaluation: FnPtr) -> analysis;

/// Minimax for a game of chance: where chance moves, the value is the mean of the values after its moves, weighted by their probabilities. `depth` counts every move, those of chance too. Outcomes and evaluations are averaged together, so they must be on one scale.
fn expectimax(position: position, evaluation: FnPtr, options: Map) -> analysis;

/// Finds what `minimax` does, without the branches that cannot matter. With `depth` it looks only so many moves ahead, and there takes the word of `evaluation`: a function from a position to a number, higher being better for the first player (0 if there is none). A real win outranks any evaluation, unless the game is `scored`. With `max_seconds` or `max_nodes` it looks one move deeper each pass, and answers from the last pass that it finished.
fn alpha_beta(position: position) -> analysis;

/// Finds what `minimax` does, without the branches that cannot matter. With `depth` it looks only so many moves ahead, and there takes the word of `evaluation`: a function from a position to a number, higher being better for the first player (0 if there is none). A real win outranks any evaluation, unless the game is `scored`. With `max_seconds` or `max_nodes` it looks one move deeper each pass, and answers from the last pass that it finished.
fn alpha_beta(position: position, evaluation: FnPtr) -> analysis;

/// Finds what `minimax` does, without the branches that cannot matter. With `depth` it looks only so many moves ahead, and there takes the word of `evaluation`: a function from a position to a number, higher being better for the first player (0 if there is none). A real win outranks any evaluation, unless the game is `scored`. With `max_seconds` or `max_nodes` it looks one move deeper each pass, and answers from the last pass that it finished.
fn alpha_beta(position: position, evaluation: FnPtr, options: Map) -> analysis;

/// Monte Carlo tree search: plays random games, more of them after the moves that have done well, and picks the move that it tried most. `value` is that move's mean outcome. It needs no evaluation function.
fn mcts(position: position) -> analysis;

/// Monte Carlo tree search: plays random games, more of them after the moves that have done well, and picks the move that it tried most. `value` is that move's mean outcome. It needs no evaluation function.
fn mcts(position: position, options: Map) -> analysis;

/// The exact value of a position and its best move, by the fastest method. On Connect Four it also gives `score`, and keeps what it has learnt for later calls. It is an error to run out of `max_seconds`.
fn solve(position: position) -> analysis;

/// The exact value of a position and its best move, by the fastest method. On Connect Four it also gives `score`, and keeps what it has learnt for later calls. It is an error to run out of `max_seconds`.
fn solve(position: position, options: Map) -> analysis;

/// The value of a position with x to move, whoever's turn it is.
fn max_value(position: position) -> ?;

/// The value of a position with o to move, whoever's turn it is.
fn min_value(position: position) -> ?;

/// Plays `games` games between each pair of players, each side moving first in turn, and gives a table of wins, draws, losses and points (1 for a win, a half for a draw). A player is an algorithm, one that is `configured`, or a function from a position to a move. Players who use no chance play the same two games over and over. With `opening`, each two games begin with the same few random moves, and the sides are swapped for the second.
fn tournament(position: position, players: Array) -> table;

/// Plays `games` games between each pair of players, each side moving first in turn, and gives a table of wins, draws, losses and points (1 for a win, a half for a draw). A player is an algorithm, one that is `configured`, or a function from a position to a move. Players who use no chance play the same two games over and over. With `opening`, each two games begin with the same few random moves, and the sides are swapped for the second.
fn tournament(position: position, players: Array, options: Map) -> table;

/// You play the side to move, at the prompt, in any game. The opponent is an algorithm, or a function from a position to a move. Without one it plays perfectly where it can see to the end in a second, and else by `mcts`. If chance is to move, you play the first player.
fn play_against(position: position) -> ();

/// You play the side to move, at the prompt, in any game. The opponent is an algorithm, or a function from a position to a move. Without one it plays perfectly where it can see to the end in a second, and else by `mcts`. If chance is to move, you play the first player.
fn play_against(position: position, opponent: FnPtr) -> ();

/// A path problem, from a map. `start` is a state: any mix of numbers, strings, characters, bools, arrays, maps, boards and queens. `goal` is another, or else `is_goal` is a function from a state to a bool. `successors` is a function from a state to an array of states, or of `step`s. For `bidirectional`, `predecessors` does the same for the steps that lead to a state. `show` is a function from a state to its text, for `print`, `report`, pictures and traces; a landscape and a game may have one too.
fn problem(definition: ?) -> problem;

/// A move to `state`, for a problem's `successors`. It costs 1 unless a cost is given. Without a label, a result's `moves` shows the state.
fn step(state: ?) -> step;

/// A move to `state`, for a problem's `successors`. It costs 1 unless a cost is given. Without a label, a result's `moves` shows the state.
fn step(state: ?, label: ?) -> step;

/// A move to `state`, for a problem's `successors`. It costs 1 unless a cost is given. Without a label, a result's `moves` shows the state.
fn step(state: ?, label: ?, cost: ?) -> step;

/// States with a value to minimise, for local search, from a map. `start` is a state, as in a `problem`. `value` is a function from a state to a number. `neighbors` gives an array of the states next to one, or else `random_neighbor` gives one of them. A goal has the value 0, unless there is a function `is_goal`. For `restarts` and `genetic`, add `random_state`, a function of no arguments; for `genetic` also `crossover`, from two states to their child. To maximise, write `score` in place of `value`; there is then no goal but `is_goal`. Where a move's effect is quicker to work out than a whole value, write `random_move(state)`, `delta(state, move)` and `apply(state, move)` in place of `random_neighbor`.
fn landscape(definition: ?) -> landscape;

/// The first position of a game for two players, from a map. `start` is a state, as in a `problem`, and the rest are functions of a state. `turn` gives 1 for the first player, or -1. `moves` gives an array. `play` also takes a move, and gives the next state. `outcome` gives `()` while the game goes on, and then a number, above 0 if the first player has won. In a game of chance, `turn` gives 0 where chance moves, and `chances` then gives an array of `[move, probability]`. With `scored: true`, outcomes are on an evaluation's scale, and do not outrank it.
fn game(definition: ?) -> position;

/// Whether a state is a goal of a problem.
fn is_goal(problem: problem, state: ?) -> bool;

/// The result of a search of your own, which `print`, `report`, `draw`, `verify` and `compare` take. `path` is the states from the start on, or `()` for none; a step that is not legal is an error. The status is `"solved"` if the path ends at a goal, and else `"stuck"`. `details` may give another `status` and its `reason`; the `algorithm`, which is otherwise named for the `fn` that calls this; the `heuristic`; and `expanded`, `generated`, `reached`, `reopened`, `iterations`, `value` and `seconds`, which are otherwise `()`. Any other key becomes a property, and a column in `compare`.
fn result(problem: problem, path: ?) -> result;

/// The result of a search of your own, which `print`, `report`, `draw`, `verify` and `compare` take. `path` is the states from the start on, or `()` for none; a step that is not legal is an error. The status is `"solved"` if the path ends at a goal, and else `"stuck"`. `details` may give another `status` and its `reason`; the `algorithm`, which is otherwise named for the `fn` that calls this; the `heuristic`; and `expanded`, `generated`, `reached`, `reopened`, `iterations`, `value` and `seconds`, which are otherwise `()`. Any other key becomes a property, and a column in `compare`.
fn result(problem: problem, path: ?, details: ?) -> result;

/// A dict from each state that the start can reach to its least cost, the nearest first.
fn distances(problem: problem) -> dict;

/// An empty priority queue, for the frontier of uniform cost search or A*.
fn heap() -> heap;

/// Adds an item to a heap. A priority is a number, or an array such as `[f, h]`, whose later items break ties. Where two arrays differ in kind, a number goes before a string.
fn push(heap: heap, priority: ?, item: ?) -> ();

/// Takes out the item of least priority, and the oldest among equals. An empty heap is an error.
fn pop(heap: heap) -> ?;

/// The item that `pop` would give, which stays in the heap.
fn peek(heap: heap) -> ?;

/// A queue, for the frontier of breadth-first search. It is empty, or has the given items.
fn queue() -> queue;

/// A queue, for the frontier of breadth-first search. It is empty, or has the given items.
fn queue(items: ?) -> queue;

/// Adds an item at the back of a queue.
fn push(queue: queue, item: ?) -> ();

/// Takes out the oldest item. An empty queue is an error.
fn pop(queue: queue) -> ?;

/// The item that `pop` would give, which stays in the queue.
fn peek(queue: queue) -> ?;

/// A set of states, such as those that a search has reached. It is empty, or has the given items.
fn set() -> set;

/// A set of states, such as those that a search has reached. It is empty, or has the given items.
fn set(items: ?) -> set;

/// Adds a state to a set, unless it is there already.
fn add(set: set, state: ?) -> ();

/// Takes a state out of a set, if it is there.
fn remove(set: set, state: ?) -> ();

/// An empty table whose keys are states, such as each state's least cost so far. The keys of a map, `#{}`, can only be strings.
fn dict() -> dict;

/// The value of a key in a dict. For a missing key it gives `default`, or else `()`.
fn get(dict: dict, key: ?) -> ?;

/// The value of a key in a dict. For a missing key it gives `default`, or else `()`.
fn get(dict: dict, key: ?, default: ?) -> ?;

/// Takes a key out of a dict, and gives its value. A missing key is an error.
fn remove(dict: dict, key: ?) -> ?;

/// An array or a map that is shared, as in Python, and not copied when it is assigned or passed. Indexes, fields, methods, `for`, `==` and printing go through to it, and `copy()` gives a plain one. It cannot be part of a state.
fn share(value: ?) -> shared;

/// A heap, queue, set or dict of its own, with the same items. Containers inside it are still shared. Of a shared array or map, it gives a plain one. Any other value is copied whenever it is assigned, and is given back as it is.
fn copy(value: ?) -> ?;

/// The sum of some numbers; 0 if there are none. Here and below, `items` is an array, or anything else that `for` can go through: a range, a string, a board or a container.
fn sum(items: ?) -> ?;

/// The least item, or that for which `key` gives the least; the first among equals. Having no items is an error. `min(a, b)` gives the lesser of two values.
fn min(items: ?) -> ?;

/// The least item, or that for which `key` gives the least; the first among equals. Having no items is an error. `min(a, b)` gives the lesser of two values.
fn min(items: ?, key: FnPtr) -> ?;

/// The greatest item, as `min` gives the least.
fn max(items: ?) -> ?;

/// The greatest item, as `min` gives the least.
fn max(items: ?, key: FnPtr) -> ?;

/// An array of the items from the least on, or in the order of what `key` gives for them. Equal ones keep their order. Numbers go by their exact size, strings by their letters, and arrays item by item, as they also do for `<` and for `array.sort()`.
fn sorted(items: ?) -> Array;

/// An array of the items from the least on, or in the order of what `key` gives for them. Equal ones keep their order. Numbers go by their exact size, strings by their letters, and arrays item by item, as they also do for `<` and for `array.sort()`.
fn sorted(items: ?, key: FnPtr) -> Array;

/// An array of the items from the last to the first.
fn reversed(items: ?) -> Array;

/// How many items equal a value, or pass a test. In a string it counts a piece of text.
fn count(items: ?, wanted: ?) -> int;

/// The items as they would print, with a separator between each two.
fn join(items: ?, separator: ?) -> String;

/// An array of `n` copies of a value.
fn filled(n: int, value: ?) -> Array;

/// An array of the items of a range, a string or a container. Of a dict, it gives the keys.
fn to_array(items: ?) -> Array;

/// An array of what a function gives for each item.
fn map(items: ?, function: FnPtr) -> Array;

/// An array of the items that pass a test.
fn filter(items: ?, test: FnPtr) -> Array;

/// The value of a key in a map, or `default` if the key is missing.
fn get(map: ?, key: ?, default: ?) -> ?;

/// A number rounded to some digits after the point, or before it if `digits` is negative. A half goes away from zero, as in `round(x)`. An int stays an int.
fn round(x: ?, digits: int) -> ?;

/// The text of a number with so many digits after the point, as Python's `f"{x:.2f}"` gives it.
fn fixed(x: ?, digits: int) -> String;

/// Exchanges two items of an array, in place. A negative index counts from the end.
fn swap(array: Array, i: int, j: int) -> ();

/// Every way to put `k` of the items in order, or all of them, in the order of Python's `itertools`.
fn permutations(items: ?) -> Array;

/// Every way to put `k` of the items in order, or all of them, in the order of Python's `itertools`.
fn permutations(items: ?, k: int) -> Array;

/// Every way to choose `k` of the items, in the order of Python's `itertools`.
fn combinations(items: ?, k: int) -> Array;

/// How many of an int's 64 bits are 1.
fn count_ones(n: int) -> int;

/// The index of the lowest bit that is 1; 64 if there is none.
fn trailing_zeros(n: int) -> int;

/// How many bits stand above the highest that is 1; 64 if there is none.
fn leading_zeros(n: int) -> int;

/// `n >> by`, with zeros coming in at the top, where `>>` repeats the sign.
fn unsigned_shr(n: int, by: int) -> int;

/// `a + b` modulo 2^64, which never overflows.
fn wrapping_add(a: int, b: int) -> int;

/// `a - b` modulo 2^64.
fn wrapping_sub(a: int, b: int) -> int;

/// `a * b` modulo 2^64.
fn wrapping_mul(a: int, b: int) -> int;

/// Runs each algorithm with each heuristic on each subject, `trials` times, and gives a table with a row for each run. An algorithm is built in, `configured`, or your own function of `(subject)` or `(subject, heuristic)` that returns a result. One that takes no heuristic, or has its own, runs once. A run's seed follows from its instance and trial, so the rows are the same on any number of threads. Options other than `trials`, `columns`, `journal`, `seed` and `threads` go to the algorithms that take them.
fn compare(subjects: ?, algorithms: ?) -> table;

/// Runs each algorithm with each heuristic on each subject, `trials` times, and gives a table with a row for each run. An algorithm is built in, `configured`, or your own function of `(subject)` or `(subject, heuristic)` that returns a result. One that takes no heuristic, or has its own, runs once. A run's seed follows from its instance and trial, so the rows are the same on any number of threads. Options other than `trials`, `columns`, `journal`, `seed` and `threads` go to the algorithms that take them.
fn compare(subjects: ?, algorithms: ?, heuristics: ?) -> table;

/// Runs each algorithm with each heuristic on each subject, `trials` times, and gives a table with a row for each run. An algorithm is built in, `configured`, or your own function of `(subject)` or `(subject, heuristic)` that returns a result. One that takes no heuristic, or has its own, runs once. A run's seed follows from its instance and trial, so the rows are the same on any number of threads. Options other than `trials`, `columns`, `journal`, `seed` and `threads` go to the algorithms that take them.
fn compare(subjects: ?, algorithms: ?, heuristics: ?, options: Map) -> table;

/// A row for each group of runs; by default, for each algorithm and heuristic. It has `runs`, `solved`, and their `rate`, with its 95% Wilson interval from `rate_low` to `rate_high`. Over the solved runs alone come `mean_steps`, `median_steps`, the same for `cost`, `iterations`, `expanded`, `generated` and `seconds`, and the mean effective `branching` factor. Over the others come `mean_value_unsolved` and `median_value_unsolved`. A number that `columns` added, or that a search of your own gave to `result`, gets a mean and a median too.
fn summarize(table: table) -> table;

/// A row for each group of runs; by default, for each algorithm and heuristic. It has `runs`, `solved`, and their `rate`, with its 95% Wilson interval from `rate_low` to `rate_high`. Over the solved runs alone come `mean_steps`, `median_steps`, the same for `cost`, `iterations`, `expanded`, `generated` and `seconds`, and the mean effective `branching` factor. Over the others come `mean_value_unsolved` and `median_value_unsolved`. A number that `columns` added, or that a search of your own gave to `result`, gets a mean and a median too.
fn summarize(table: table, by: ?) -> table;

/// Compares two methods of an experiment by one column, over the runs that both solved. Each is named by its algorithm's or its heuristic's label, or where that is not enough, as in `"astar with manhattan"`.
fn paired(runs: table, column: ?, first: ?, second: ?) -> pairing;

/// Checks an answer that any program made: an array of states from the start on, or of moves. It finds the first step that is not legal, or else whether any cheaper solution exists; every optimal answer passes. The options limit the search for a cheaper one.
fn verify(problem: problem, answer: ?) -> verdict;

/// Checks an answer that any program made: an array of states from the start on, or of moves. It finds the first step that is not legal, or else whether any cheaper solution exists; every optimal answer passes. The options limit the search for a cheaper one.
fn verify(problem: problem, answer: ?, options: Map) -> verdict;

/// An algorithm under a name of its own, with its heuristic or evaluation function and its options. The result is a function of the subject alone, for `compare` or `tournament`.
fn configured(label: String, algorithm: FnPtr) -> FnPtr;

/// An algorithm under a name of its own, with its heuristic or evaluation function and its options. The result is a function of the subject alone, for `compare` or `tournament`.
fn configured(label: String, algorithm: FnPtr, heuristic: ?) -> FnPtr;

/// An algorithm under a name of its own, with its heuristic or evaluation function and its options. The result is a function of the subject alone, for `compare` or `tournament`.
fn configured(label: String, algorithm: FnPtr, heuristic: ?, options: ?) -> FnPtr;

/// A table from an array of headers and an array of rows. `()` makes an empty cell. A row may also be a map, such as a row of another table, of which the headers pick their part.
fn table(headers: Array, rows: Array) -> table;

/// The cells under a header, as an array.
fn column(table: table, name: ?) -> Array;

/// Reads a table from CSV, TSV or JSON, or the runs that a journal holds so far.
fn load_table(path: String) -> table;

/// Reads a table from CSV, TSV or JSON, or the runs that a journal holds so far.
fn load_table(path: String, options: Map) -> table;

/// A picture of a board, an array of boards, a puzzle, queens with their attacks, a graph, a scene, a grid, a route or a position. Of a result: its solution as a strip of boards, or its map with the path and the expanded states. Of a game's analysis: its tree, with the pruned branches marked. A problem, landscape or game of your own is drawn by its `show`, and a `csp` as its constraint graph. With `tree: true`, a path search or `backtracking` is drawn as its search tree, numbered in order.
fn draw(value: ?) -> picture;

/// A picture of a board, an array of boards, a puzzle, queens with their attacks, a graph, a scene, a grid, a route or a position. Of a result: its solution as a strip of boards, or its map with the path and the expanded states. Of a game's analysis: its tree, with the pruned branches marked. A problem, landscape or game of your own is drawn by its `show`, and a `csp` as its constraint graph. With `tree: true`, a path search or `backtracking` is drawn as its search tree, numbered in order.
fn draw(value: ?, options: Map) -> picture;

/// The table that an exam asks for: a row for each state that a search took, the goal included, with `step`, `state`, `g`, `h`, `f`, and the `frontier` after it as an array of `[state, f]`, the next first. `iddfs`, `ida_star` and `rbfs` have a `pass` and no frontier, and `bidirectional` has a `side`. Of a local search it gives the trace. Of `backtracking` it gives each `variable` and `value` tried, the `result`, and a column for each domain after it. Without the option `trace`, it repeats the search.
fn explain(run: result) -> table;

/// A chart of a table. Where rows share an x, a line or a bar shows their mean, and of runs only that of the solved ones. Whatever is left out, the chart says so. A cactus plot shows how many runs each method solved within each budget of `x`.
fn plot(table: table) -> picture;

/// A chart of a table. Where rows share an x, a line or a bar shows their mean, and of runs only that of the solved ones. Whatever is left out, the chart says so. A cactus plot shows how many runs each method solved within each budget of `x`.
fn plot(table: table, options: Map) -> picture;

/// The course of one search: a local search's value and temperature at each iteration, or the g, h and f of each state that a path search expanded.
fn plot(result: result) -> picture;

/// A document from an array of Markdown text, tables and pictures. A board, a result or the like is shown as it prints, and `()` is left out. HTML in the text is shown, not obeyed.
fn document(parts: Array) -> document;

/// Starts the generator again. A run begins with the seed 0, or that of `--seed`.
fn seed(n: int) -> ();

/// A float from 0 up to, but not including, 1.
fn random() -> float;

/// A whole number from `low` up to, but not including, `high`.
fn random_int(low: int, high: int) -> int;

/// A copy of an array, in random order.
fn shuffled(array: Array) -> Array;

/// One item of an array, at random.
fn choice(array: Array) -> ?;

/// Any whole number at all. This is how a search that is given no `seed` draws one, so a search of your own can make the same choices as a built-in.
fn random_int() -> int;

/// The text of a file, with every line ending made `"\n"`.
fn read_text(path: String) -> String;

/// The text of a file, with every line ending made `"\n"`.
fn read_text(path: String, options: Map) -> String;

/// The value in a JSON file: objects become maps, and `null` becomes `()`.
fn load_json(path: String) -> ?;

/// The distances between cities, as a square array of arrays, from a TSPLIB file or a plain matrix. Cities count from 0. The distances are integers, unless any has a fraction, and `INF` where there is no road.
fn load_distances(path: String) -> Array;

/// Whether there is a file by this name.
fn file_exists(path: String) -> bool;

/// A path that means the same from every folder. `import` needs one for a file that is named in `ARGS`, since it starts from the importing file and not from the working directory.
fn absolute_path(path: String) -> String;

/// Writes a file, all at once or not at all. A string is written as it is. For other values the extension picks the format: `.json` for any data, `.txt` for boards, puzzles and the like, `.dot` for graphs, `.txt .csv .tsv .md` for tables, `.svg .png` for pictures and whatever `draw` takes, `.docx .html .md` for documents, and `.html` for a traced run.
fn save(value: ?, path: String) -> ();

/// A value as JSON text. Results leave out their time, so that the text repeats.
fn to_json(value: ?) -> String;

/// The next line of standard input without its ending, or `()` at the end of the input. It first shows the prompt, if one is given. It waits for that line only, so a script can talk to another program through a pipe.
fn input() -> ?;

/// The next line of standard input without its ending, or `()` at the end of the input. It first shows the prompt, if one is given. It waits for that line only, so a script can talk to another program through a pipe.
fn input(prompt: ?) -> ?;

/// As `print`, but to standard error, where it does not mix with the script's results.
fn eprint(value: ?) -> ();

/// Stops the script with an error unless the condition holds.
fn assert(condition: bool) -> ();

/// Stops the script with an error unless the condition holds.
fn assert(condition: bool, message: ?) -> ();

/// Stops the script with an error, showing both values, unless they are equal.
fn assert_eq(a: ?, b: ?) -> ();

/// Prints help on a function, a type, an option or a value's type; or, given nothing, a short tour. `help("functions")` lists every function. At the prompt, `name?` does the same.
fn help() -> ();

/// Prints help on a function, a type, an option or a value's type; or, given nothing, a short tour. `help("functions")` lists every function. At the prompt, `name?` does the same.
fn help(name: ?) -> ();

/// Runs this script's file again in a process of its own, with other `ARGS`, so that nothing that happens there can stop or disturb this one. It gives a map of the `output` that was printed and the first line of the `error`, one of which is `()`. That process has the limits of a script under `--test`, and in it `exit`, `save` and journals are errors.
fn rerun(args: Array) -> ?;

/// Runs this script's file again in a process of its own, with other `ARGS`, so that nothing that happens there can stop or disturb this one. It gives a map of the `output` that was printed and the first line of the `error`, one of which is `()`. That process has the limits of a script under `--test`, and in it `exit`, `save` and journals are errors.
fn rerun(args: Array, options: Map) -> ?;

/// `"solved"`; `"unsolvable"` (proved); `"stuck"` (an incomplete method has no move left); `"limit"`
fn get status(value: result) -> ?;

/// whether the status is `"solved"`
fn get solved(value: result) -> ?;

/// one sentence on why not; `""` when solved
fn get reason(value: result) -> ?;

/// the states from the start on; only the start if a path search failed, or for local search that has no path
fn get path(value: result) -> ?;

/// the labels of the moves between them
fn get moves(value: result) -> ?;

/// the number of moves; `()` unless a path problem was solved
fn get steps(value: result) -> ?;

/// their total cost; `()` likewise
fn get cost(value: result) -> ?;

/// path search: the greatest lower bound on the cost that it proved, given an admissible heuristic; `INF` if there is no path
fn get bound(value: result) -> ?;

/// the heuristic's estimate of the start, without any weight; `()` if there was none
fn get estimate(value: result) -> ?;

/// `anytime`: a table with a row for each solution, of its `cost`, and of the `bound`, `expanded` and `seconds` when it was found
fn get improvements(value: result) -> ?;

/// the last state: the solution, or the last attempt
fn get state(value: result) -> ?;

/// constraint problems: an array of the solutions that were kept
fn get solutions(value: result) -> ?;

/// constraint problems: how many solutions were found
fn get count(value: result) -> ?;

/// local search: the iterations used
fn get iterations(value: result) -> ?;

/// local search: the last state's value or score
fn get value(value: result) -> ?;

/// local search: the best state that it ever stood on
fn get best_state(value: result) -> ?;

/// local search: that state's value or score
fn get best_value(value: result) -> ?;

/// states whose successors were made; the goal is not one
fn get expanded(value: result) -> ?;

/// successors made, but for steps back to the parent; in local search, neighbours weighed
fn get generated(value: result) -> ?;

/// distinct states seen, the start included; `()` if the method keeps no such set
fn get reached(value: result) -> ?;

/// states expanded again
fn get reopened(value: result) -> ?;

/// the name of the function that searched
fn get algorithm(value: result) -> ?;

/// the heuristic's name; `()` if there was none
fn get heuristic(value: result) -> ?;

/// the time taken
fn get seconds(value: result) -> ?;

/// false if one of your functions could not be compiled; a short start on the evaluator does not count
fn get compiled(value: result) -> ?;

/// with the option `trace`, a table of the expansions (`step`, `state`, `g`, `h`, `f`) or iterations (`iteration`, `state`, `value`, `temperature`), or that of `explain` for `backtracking`; else `()`
fn get trace(value: result) -> ?;

/// where it leads
fn get state(value: step) -> ?;

/// the move's name
fn get label(value: step) -> ?;

/// what it costs
fn get cost(value: step) -> ?;

/// whether no estimate is above the true distance
fn get admissible(value: check) -> ?;

/// whether no move lowers the estimate by more than its cost
fn get consistent(value: check) -> ?;

/// how many states were checked
fn get states(value: check) -> ?;

/// whether `max_seconds` cut the check short
fn get timed_out(value: check) -> ?;

/// on how many the estimate is too high
fn get overestimates(value: check) -> ?;

/// the mean of estimate / distance; `()` if no distance above 0 is known
fn get mean_ratio(value: check) -> ?;

/// `()`, or the overestimate nearest the goal: `#{ state, estimate, distance }`
fn get witness(value: check) -> ?;

/// `()`, or such a move nearest the goal: `#{ from, to, cost, drop }`
fn get inconsistency(value: check) -> ?;

/// `true` if it is proved, `false` if it is refuted, and else `()`
fn get holds(value: dominance) -> ?;

/// `()`, or the counterexample nearest the goal, with both estimates: `#{ state, first, second }`
fn get witness(value: dominance) -> ?;

/// the number of cells
fn get len(value: board) -> ?;

/// the number of rows
fn get rows(value: board) -> ?;

/// the number of columns
fn get cols(value: board) -> ?;

/// the cell of the blank
fn get blank(value: board) -> ?;

/// the first board
fn get start(value: puzzle) -> ?;

/// the board to reach
fn get goal(value: puzzle) -> ?;

/// whether any moves reach it
fn get solvable(value: puzzle) -> ?;

/// the number of queens
fn get len(value: queens) -> ?;

/// an array of them, in order
fn get variables(value: csp) -> ?;

/// each variable's values as an array, in the form in which they were given
fn get domains(value: csp) -> ?;

/// an array of them
fn get constraints(value: csp) -> ?;

/// an array of them
fn get variables(value: constraint) -> ?;

/// where it begins
fn get start(value: route) -> ?;

/// where it ends
fn get goal(value: route) -> ?;

/// an array of them, in order
fn get vertices(value: graph) -> ?;

/// an array of `[from, to, cost]`
fn get edges(value: graph) -> ?;

/// an array of them, as `scene` takes them; a boundary comes first
fn get obstacles(value: scene) -> ?;

/// the file's start, or `()`
fn get start(value: scene) -> ?;

/// the file's goal, or `()`
fn get goal(value: scene) -> ?;

/// the number of columns
fn get width(value: grid) -> ?;

/// the number of rows
fn get height(value: grid) -> ?;

/// the cell marked `S`, or `()`
fn get start(value: grid) -> ?;

/// the cell marked `G`, or `()`
fn get goal(value: grid) -> ?;

/// the problem's name
fn get name(value: task) -> ?;

/// the domain's name
fn get domain(value: task) -> ?;

/// the initial state
fn get start(value: task) -> ?;

/// what the goal requires
fn get goal(value: task) -> ?;

/// the names of the ground actions that may ever apply
fn get actions(value: task) -> ?;

/// 1 if the first player, who maximises, is to move; -1 for the second; 0 for chance
fn get turn(value: position) -> ?;

/// the legal moves, in the order in which searches try them
fn get moves(value: position) -> ?;

/// where chance is to move, an array of `[move, probability]`; else empty
fn get chances(value: position) -> ?;

/// whether the game has ended
fn get over(value: position) -> ?;

/// the board's rows; `()` in a game written in script
fn get rows(value: position) -> ?;

/// its columns
fn get cols(value: position) -> ?;

/// its cells
fn get len(value: position) -> ?;

/// the state of a game written in script, or the arrays of a `game_tree`; else `()`
fn get state(value: position) -> ?;

/// the outcome of best play, or an estimate of it, from the first player's side
fn get value(value: analysis) -> ?;

/// whether the value is proved; false if it rests on an evaluation, a depth limit or playouts
fn get exact(value: analysis) -> ?;

/// among the moves of that value, the one that wins soonest or loses latest; `()` if the game is over, or chance is to move
fn get best_move(value: analysis) -> ?;

/// the moves of best play, as far as the search saw, or until chance moves
fn get line(value: analysis) -> ?;

/// each subtree that `alpha_beta` cut off, in order, as the array of the moves that lead to it; `()` for `mcts` and `solve`. Without the option `trace`, reading it repeats the search
fn get pruned(value: analysis) -> ?;

/// `solve` on Connect Four: 0 for a draw, else 22 less the stones that the winner plays in all, negative if the mover loses
fn get score(value: analysis) -> ?;

/// how many moves ahead it looked; `()` if there was no limit
fn get depth(value: analysis) -> ?;

/// the positions visited to find the value, the root included
fn get nodes(value: analysis) -> ?;

/// the name of the function that searched
fn get algorithm(value: analysis) -> ?;

/// the time taken
fn get seconds(value: analysis) -> ?;

/// false if one of your functions could not be compiled; a short start on the evaluator does not count
fn get compiled(value: analysis) -> ?;

/// the first state
fn get start(value: problem) -> ?;

/// the state to reach; `()` if there is only a goal test
fn get goal(value: problem) -> ?;

/// the first state
fn get start(value: landscape) -> ?;

/// how many items it holds
fn get len(value: heap) -> ?;

/// whether it holds none; also written `is_empty()`
fn get is_empty(value: heap) -> ?;

/// the least priority; an error if the heap is empty
fn get least(value: heap) -> ?;

/// how many items it holds
fn get len(value: queue) -> ?;

/// whether it holds none; also written `is_empty()`
fn get is_empty(value: queue) -> ?;

/// how many items it holds
fn get len(value: set) -> ?;

/// whether it holds none; also written `is_empty()`
fn get is_empty(value: set) -> ?;

/// how many items it holds
fn get len(value: dict) -> ?;

/// whether it holds none; also written `is_empty()`
fn get is_empty(value: dict) -> ?;

/// an array of its keys; also written `keys()`
fn get keys(value: dict) -> ?;

/// an array of its values; also written `values()`
fn get values(value: dict) -> ?;

/// the runs that both solved
fn get pairs(value: pairing) -> ?;

/// those in which the first's figure is less
fn get wins(value: pairing) -> ?;

/// those in which it is greater
fn get losses(value: pairing) -> ?;

/// the geometric mean of first over second; `()` if two figures differ and one is not above 0
fn get ratio(value: pairing) -> ?;

/// the lower end of the ratio's 95% interval; `()` for a single pair
fn get low(value: pairing) -> ?;

/// its upper end
fn get high(value: pairing) -> ?;

/// by Wilcoxon's signed-rank test of the differences, two-sided; `()` if there are no pairs
fn get p(value: pairing) -> ?;

/// whether legal steps lead from the start to the goal, or an assignment breaks no constraint
fn get valid(value: verdict) -> ?;

/// whether it is valid and no solution is cheaper; `()` if a limit kept that from being known, or if solutions have no cost
fn get optimal(value: verdict) -> ?;

/// what is wrong; `""` if it is optimal
fn get reason(value: verdict) -> ?;

/// the number of rows
fn get len(value: table) -> ?;

/// the names of all its columns, printed or not
fn get headers(value: table) -> ?;

/// in pixels; a PNG has twice as many
fn get width(value: picture) -> ?;

/// likewise
fn get height(value: picture) -> ?;

/// the number of its parts
fn get len(value: document) -> ?;
