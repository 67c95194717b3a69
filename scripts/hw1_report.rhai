// The Word report of the 8-puzzle assignment.
//
//     heurpad scripts/hw1_report.rhai [FILE] [TEAM.json]
//
// Runs hw1.rhai, and writes hw1_report.docx from what that run found. The members come from
// TEAM.json, else team.json; if there is none, it writes one for you to fill in.

import "hw1" as hw1;

let team_file = hw1::team_file;
if team_file == "team.json" && !file_exists(team_file) {
    save(#{ members: [#{ name: "Your name", email: "Your e-mail address", share: "100%: what you did" }] }, team_file);
}
let team = load_json(team_file);
let members = if type_of(team) == "map" { team.get("members") } else { team };
let is_member = |m| type_of(m) == "map" && ["name", "email", "share"].all(|key| m.get(key) != ());
if type_of(members) != "array" || members.is_empty() || !members.all(is_member) {
    throw `${team_file} must list the "members", each with a "name", an "email" and a "share"`;
}

let p = hw1::p;
let titles = #{ steepest_descent: "Hill climbing", astar: "A*" };

fn verdict(holds) { if holds == () { "not refuted" } else if holds { "yes" } else { "no" } }
fn tenths(x) { if x != () { round(10 * x) / 10 } }

let results = hw1::runs.map(|run| [titles[run.algorithm], run.heuristic, run.status, run.moves.len, run.expanded]);

// One board says little about a heuristic, so each is also checked, and tried on many boards.
let checks = hw1::heuristics.map(|h| check_heuristic(p, h));
let quality = hw1::heuristics.map(|h, i| [
    h.name, verdict(checks[i].admissible), verdict(checks[i].consistent), `${round(100 * checks[i].mean_ratio).to_int()}%`,
]);
let depth = if p.start.len >= 9 { 16 } else { p.start.len };
let sample = random_puzzles(p.start.rows, p.start.cols, 100, #{ depth: depth, goal: p.goal });
let methods = [configured(titles.steepest_descent, steepest_descent, #{ escape: true }), configured(titles.astar, astar)];
let summary = summarize(compare(sample, methods, hw1::heuristics, #{ max_steps: 100 }));

let trials = [];
let work = [];
for row in summary {
    trials.push([row.algorithm, row.heuristic, `${row.solved}%`, tenths(row.mean_steps), tenths(row.mean_expanded)]);
    if row.algorithm == titles.astar { work.push([row.heuristic, row.mean_expanded]); }
}
let chart = plot(table(["heuristic", "mean states expanded"], work), #{ title: `A* on 100 boards ${depth} moves from the goal` });
work.sort(|a, b| sign(a[1] - b[1]));
let solution = hw1::runs[-1];

save(document([
    "# The 8-puzzle by hill climbing and A*",

    "## (a) Members",
    table(["Name", "E-mail address", "Share of the work"], members.map(|m| [m.name, m.email, m.share])),

    "## (b) Modules",
    "The program is a Rhai script that runs on heurpad, a workbench for heuristic search written in Rust. " +
        "The search algorithms and the first two heuristics are heurpad's: the script calls them, and does not implement them.",
    table(["Module", "Whose", "What it does"], [
        ["scripts/hw1.rhai", "The script's", "Picks the input, defines the third heuristic, calls the six searches and writes out.txt"],
        ["src/search", "heurpad's", "A* and steepest-descent hill climbing, each written once for any problem"],
        ["src/domains/tiles", "heurpad's", "Boards, moves, the test of solvability, and the first two heuristics"],
        ["src/formats", "heurpad's", "Reads the start and the goal, and lays out the report"],
        ["src/jit", "heurpad's", "Compiles the script's heuristic to machine code"],
        ["src/script, src/cli", "heurpad's", "Run the script from the command line"],
    ]),

    "## (c) Building and running",
    "The script needs heurpad, which is built with Rust 1.95 or later. In the project's folder:\n\n    make\n    ./hw1",
    "The program reads the start and the goal from `in.txt`, writes `out.txt`, and prints the same report. " +
        "`./hw1 > file.txt` keeps what it prints.",

    "## (d) Results",
    "Each search may take 100 steps. At a local minimum, hill climbing takes a random move and goes on. The input was:",
    draw(p),
    if !p.solvable { "These two boards differ in parity, so no moves can join them. Every search says so at once." },
    "The steps are the moves that each search made. It *expands* a state when it makes that state's successors:",
    table(["Algorithm", "Heuristic", "Status", "Steps", "Expanded"], results),
    if solution.solved { document(["The solution by A\\*, with the tile that has just moved marked:", draw(solution)]) },

    "### The quality of the heuristics",
    "A heuristic is *admissible* if it never overestimates, and *consistent* if no move lowers it by more than 1. " +
        `Each was compared with the true distance on ${checks[0].states} boards:`,
    table(["Heuristic", "Admissible", "Consistent", "Estimate, as a share of the distance"], quality),
    `Both algorithms then ran on the same 100 random boards, each ${depth} moves from the goal. The means are of the solved runs:`,
    table(["Algorithm", "Heuristic", "Solved", "Mean steps", "Mean expanded"], trials),
    chart,
    `A\* did the least work with *${work[0][0]}*, and ${tenths(work[-1][1] / work[0][1])} times as much with *${work[-1][0]}*.`,

    "## (e) References",
    "1. S. Russell and P. Norvig. *Artificial Intelligence: A Modern Approach*, 4th edition. Pearson, 2021. Chapters 3 and 4.\n" +
    "2. P. Hart, N. Nilsson and B. Raphael. A formal basis for the heuristic determination of minimum cost paths. " +
        "*IEEE Transactions on Systems Science and Cybernetics* 4(2), 1968.\n" +
    "3. O. Hansson, A. Mayer and M. Yung. Criticizing solutions to relaxed models yields powerful admissible heuristics. " +
        "*Information Sciences* 63(3), 1992.\n" +
    "4. Reused code: heurpad, under the MIT licence. Every module that part (b) marks as heurpad's is used unchanged, " +
        "and the script is based on its example `hw1.rhai`.",
]), "hw1_report.docx");

print("\nThe report is in hw1_report.docx.");
if members.some(|m| m.name == "Your name") { print(`Put your names in ${team_file}, and run this again.`); }
