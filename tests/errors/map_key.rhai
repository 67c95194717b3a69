let m = #{ steps: 1 };
m.step;
