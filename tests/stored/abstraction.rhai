let turns = |s| [s.extract(1) + [s[0]], [s[1], s[0]] + s.extract(2)];
let goal = (0..18).to_array();
let h = abstraction(problem(#{ start: goal, goal: goal, successors: turns }), |s| s.map(|v| min(v, 5)));
print([1, 5, 7, 11, 17].map(|stride| h.call(goal.map(|v| v * stride % 18))));
