// The knapsack problem by recursion with a memo.
const ITEMS = (1..=90).map(|i| #{ weight: i * i * 7 % 97 + 3, value: i * 31 % 83 + 1 });
const MEMO = dict();

fn best(i, room) {
    if i == global::ITEMS.len { return 0; }
    if [i, room] in global::MEMO { return global::MEMO[[i, room]]; }
    let item = global::ITEMS[i];
    let value = best(i + 1, room);
    if item.weight <= room { value = max(value, item.value + best(i + 1, room - item.weight)); }
    global::MEMO[[i, room]] = value;
    value
}

for room in range(500, 12000, 500) { print(`room ${room}: value ${best(0, room)}, ${MEMO.len} states`); }
