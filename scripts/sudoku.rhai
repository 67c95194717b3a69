// Sudoku as a constraint problem.
//
//     heurpad scripts/sudoku.rhai                the textbook's puzzle
//     heurpad scripts/sudoku.rhai puzzles.txt    a file of puzzles, each on one line or on nine
//
// An empty cell is one of . 0 _ * x -, or an empty field of a spreadsheet. Titles, comments after #,
// and the lines between boxes are passed over.

/// `cells` holds 81 digits, row by row, with 0 for an empty cell.
fn sudoku(cells) {
    let constraints = [];
    for i in 0..9 {
        let corner = i / 3 * 27 + i % 3 * 3;
        constraints.push(all_different((0..9).map(|j| 9 * i + j)));
        constraints.push(all_different((0..9).map(|j| 9 * j + i)));
        constraints.push(all_different((0..9).map(|j| corner + j / 3 * 9 + j % 3)));
    }
    let domains = cells.map(|digit| if digit == 0 { 1..=9 } else { [digit] });
    csp(#{ domains: domains, constraints: constraints, show: rows })
}

/// A cell that has no digit yet is `()`.
fn rows(cells) {
    (0..9).map(|row| (0..9).map(|col| cells[9 * row + col] ?? ".").join(" "))
}

/// The digits in some text, or `()` if it holds anything but cells and what people put between them.
fn cells_in(text) {
    let cells = [];
    for c in text {
        if c in "123456789" { cells.push(parse_int(`${c}`)); }
        else if c in ".0_*xX-" { cells.push(0); }
        else if !(c in " \t\u00a0,;|+[]\"") { return; }
    }
    cells
}

/// The cells of a whole puzzle or of one row, or else `()`.
fn cells_of_line(line) {
    for separator in [",", ";", "\t", " "] {
        let fields = line.split(separator).map(cells_in);
        // A solution or a rating may stand beside the puzzle.
        let whole = fields.filter(|field| field?.len == 81);
        if whole.len > 0 { return whole[0]; }
        if separator != " " && fields.len in [9, 81] && fields.all(|field| field?.len in [0, 1]) {
            return fields.map(|field| if field.len == 0 { 0 } else { field[0] });
        }
    }
    cells_in(line)
}

fn read_puzzles(path) {
    let puzzles = [];
    let cells = [];
    for (whole_line, index) in read_text(path).split("\n") {
        let line = whole_line.split("#")[0];
        let found = cells_of_line(line);
        let is_rule = line.count(|c| c in " \t-=+|`" || (c >= '─' && c <= '╿')) == line.len;
        if is_rule && ("-" in line || found?.len != 9) { continue; }
        let is_title = cells.is_empty() && line.count(|c| c.to_upper() != c.to_lower() && !(c in "xX")) >= 3;
        if found?.len == 9 || (found?.len == 81 && cells.is_empty()) {
            cells += found;
        } else if !is_title {
            let fault = if found == () { "something that is no cell" } else { `${found.len} cells` };
            throw `${path}, line ${index + 1}: it has ${fault}, but a row has 9 cells and a whole puzzle has 81`;
        }
        if cells.len == 81 { puzzles.push(cells); cells = []; }
    }
    if !cells.is_empty() { throw `${path}: the last puzzle ends after ${cells.len / 9} rows`; }
    if puzzles.is_empty() { throw `${path} holds no puzzle`; }
    puzzles
}

// From Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, chapter 6.
const EXAMPLE = "..3.2.6.. 9..3.5..1 ..18.64.. ..81.29.. 7.......8 ..67.82.. ..26.95.. 8..2.3..9 ..5.1.3..";

if ARGS.len > 1 { throw "give one file of puzzles, or none"; }
let puzzles = if ARGS.is_empty() { [cells_in(EXAMPLE)] } else { read_puzzles(ARGS[0]) };
for cells in puzzles {
    // A proper puzzle has no second solution.
    let run = solve(sudoku(cells), #{ solutions: 2 });
    if !run.solved { print("no solution"); continue; }
    let answer = if puzzles.len == 1 { rows(run.state).join("\n") } else { run.state.join("") };
    print(if run.count == 1 { answer } else { `${answer}  (one of several solutions)` });
}
