//! A number for each state that some moves can reach, with no gap for those that they cannot.
//!
//! An item is at a *point*, which is its place together with its value, and each move permutes the points. A
//! *piece* is an item that can be told from all others wherever it goes, such as a numbered tile or a cubie. The
//! first piece's point gives the first digit. The group's permutation that takes this piece home is then applied
//! to all, the second piece's point gives the second digit, and so on (Sims, "Computational methods in the study
//! of permutation groups", 1970). So parities and sums of twists take no room, nor do stickers that move together.

use foldhash::HashMap;

use super::digits::Fraction;
use super::group::{Group, MAX_POINTS, Permutation};
use super::moves::Moves;
use crate::search::{Monitor, Searched};

const MAX_PIECES: usize = 64;
/// The widest range of values that is looked up directly.
const MAX_SPAN: u64 = 1024;

/// In place of a piece or a digit: no state that can be reached has this.
const NEVER: u8 = 255;
/// In place of a piece: one of several alike, which fill the places that the pieces leave.
const FILLER: u8 = MAX_PIECES as u8;

/// A byte for each point.
type Row = [u8; MAX_POINTS];

#[inline(always)]
fn at(row: &Row, point: u8) -> u8 {
    row[point as usize % MAX_POINTS]
}

fn row_of(bytes: &[u8]) -> Row {
    std::array::from_fn(|point| bytes.get(point).copied().unwrap_or(NEVER))
}

pub(super) struct Cosets {
    low: i64,
    span: usize,
    /// For each place in turn, and each value from `low` on: the piece and its point.
    items: Vec<[u8; 2]>,
    /// The point of each piece in the goal.
    homes: Vec<u8>,
    /// One for each of the first pieces. Those settle where the others are.
    levels: Vec<Level>,
}

struct Level {
    radix: usize,
    digits: Row,
    /// For each point, a permutation that takes it to this piece's home, and leaves the earlier homes alone.
    homeward: Box<[Row; MAX_POINTS]>,
}

impl Cosets {
    pub(super) fn count(&self) -> f64 {
        self.levels.iter().map(|level| level.radix as f64).product()
    }

    /// Whether the state can be reached, however many others can.
    pub(super) fn has(&self, values: &[i64]) -> bool {
        self.rank(values).is_some()
    }

    #[inline(never)]
    pub(super) fn rank(&self, values: &[i64]) -> Option<usize> {
        (values.len() * self.span == self.items.len()).then_some(())?;
        let (mut points, mut seen) = ([0; MAX_PIECES + 1], 0_u64);
        for (place, value) in values.iter().enumerate() {
            let offset =
                Some(value.wrapping_sub(self.low) as usize).filter(|&it| it < self.span)?;
            let [piece, point] = self.items[place * self.span + offset];
            *points.get_mut(piece as usize)? = point;
            let bit = 1_u64.unbounded_shl(piece.into());
            (seen & bit == 0).then(|| seen |= bit)?;
        }
        (seen.trailing_ones() as usize == self.homes.len()).then_some(())?;
        self.sift(&mut points[..self.homes.len()])
    }

    /// The rank of the pieces at these points. `None` unless those beyond the levels then come home too.
    #[inline(always)]
    fn sift(&self, points: &mut [u8]) -> Option<usize> {
        // With their number a constant, the loops are unrolled and the points stay in registers.
        match *points {
            [a, b, c] => self.sift_in_place(&mut [a, b, c]),
            [a, b, c, d] => self.sift_in_place(&mut [a, b, c, d]),
            [a, b, c, d, e] => self.sift_in_place(&mut [a, b, c, d, e]),
            [a, b, c, d, e, f] => self.sift_in_place(&mut [a, b, c, d, e, f]),
            [a, b, c, d, e, f, g] => self.sift_in_place(&mut [a, b, c, d, e, f, g]),
            _ => self.sift_in_place(points),
        }
    }

    #[inline(always)]
    fn sift_in_place(&self, points: &mut [u8]) -> Option<usize> {
        let mut rank = 0_usize;
        for piece in 0..points.len() {
            let point = points[piece];
            let Some(level) = self.levels.get(piece) else {
                (point == self.homes[piece]).then_some(())?;
                continue;
            };
            let digit = Some(at(&level.digits, point)).filter(|&digit| digit != NEVER)?;
            rank = rank.wrapping_mul(level.radix).wrapping_add(digit as usize);
            let homeward = &level.homeward[point as usize % MAX_POINTS];
            points[piece + 1..].iter_mut().for_each(|later| *later = at(homeward, *later));
        }
        Some(rank)
    }

    pub(super) fn description(&self) -> Vec<Vec<i64>> {
        let wide = |bytes: &[u8]| bytes.iter().map(|&byte| i64::from(byte)).collect();
        let mut parts = vec![
            vec![self.low, self.span as i64],
            wide(self.items.as_flattened()),
            wide(&self.homes),
        ];
        for level in &self.levels {
            parts.extend([wide(&level.digits), wide(level.homeward.as_flattened())]);
        }
        parts
    }

    pub(super) fn described(parts: &[Vec<i64>]) -> Option<Self> {
        let [range, items, homes, levels @ ..] = parts else { return None };
        let &[low, span] = &range[..] else { return None };
        let narrow = |numbers: &[i64]| numbers.iter().map(|&n| n as u8).collect::<Vec<u8>>();
        let level = |[digits, homeward]: &[Vec<i64>; 2]| {
            let digits = row_of(&narrow(digits));
            let homeward = Box::new(narrow(homeward).as_chunks().0.try_into().ok()?);
            Some(Level {
                radix: digits.iter().filter(|&&it| it != NEVER).count(),
                digits,
                homeward,
            })
        };
        Some(Self {
            low,
            span: usize::try_from(span).ok()?,
            items: narrow(items).as_chunks().0.to_vec(),
            homes: Some(narrow(homes)).filter(|homes| homes.len() <= MAX_PIECES)?,
            levels: levels.as_chunks().0.iter().map(level).collect::<Option<_>>()?,
        })
    }
}

/// The states that can reach a goal, and the way from each number to those next to it.
pub(super) struct Orbit {
    pub(super) cosets: Cosets,
    /// For each level and each digit, the inverse of its `homeward`.
    outward: Vec<Vec<Row>>,
    /// What undoing each move does to the points.
    backward: Vec<Row>,
}

impl Orbit {
    /// `numbers` has the value for each byte. `None` if some items are alike and do more than fill the gaps, or
    /// if there are too many points.
    pub(super) fn of(
        moves: &Moves,
        goal: &[u8],
        numbers: &[i64],
        monitor: &mut Monitor,
    ) -> Searched<Option<Self>> {
        let (low, high) = (numbers[0], numbers[numbers.len() - 1]);
        let Some(pieces) = Pieces::of(moves, goal).filter(|_| high.abs_diff(low) < MAX_SPAN) else {
            return Ok(None);
        };
        let group = Group::of(&pieces.backward, monitor)?;
        // The group's levels run from the last point down, and those of the homes come first.
        let moves_freely = |piece: &usize| {
            let home = pieces.homes[*piece];
            !pieces.homes[..*piece].contains(&home) && group.transversal(home as usize).count() > 1
        };
        let (free, settled): (Vec<usize>, Vec<usize>) =
            (0..pieces.homes.len()).partition(moves_freely);
        let (mut levels, mut outward) = (Vec::new(), Vec::new());
        for home in free.iter().map(|&piece| pieces.homes[piece] as usize) {
            let (mut digits, mut homeward) = (row_of(&[]), Box::new([row_of(&[]); MAX_POINTS]));
            for ([out, back], digit) in group.transversal(home).zip(0..) {
                (digits[out[home] as usize], homeward[out[home] as usize]) = (digit, row_of(back));
            }
            levels.push(Level { radix: group.transversal(home).count(), digits, homeward });
            outward.push(group.transversal(home).map(|[out, _]| row_of(out)).collect());
        }
        let (order, span) = ([free, settled].concat(), high.abs_diff(low) as usize + 1);
        let mut items = vec![[NEVER; 2]; goal.len() * span];
        for (&(place, value), &(piece, point)) in &pieces.items {
            let piece =
                order.iter().position(|&it| Some(it) == piece).map_or(FILLER, |it| it as u8);
            items[place * span + (numbers[value as usize] - low) as usize] = [piece, point];
        }
        let homes = order.iter().map(|&piece| pieces.homes[piece]).collect();
        let backward = pieces.backward.iter().map(|images| row_of(images)).collect();
        Ok(Some(Self { cosets: Cosets { low, span, items, homes, levels }, outward, backward }))
    }

    /// For each move in turn, the rank of the state from which it leads to the one with this rank.
    #[inline]
    pub(super) fn predecessors(&self, mut rank: Fraction, mut visit: impl FnMut(usize)) {
        let len = self.outward.len();
        let [points, before] = &mut [[0; MAX_PIECES]; 2];
        let (points, before) = (&mut points[..len], &mut before[..len]);
        for (digit, rows) in before.iter_mut().zip(&self.outward) {
            *digit = rank.next_digit(rows.len() as u64) as u8;
        }
        points.copy_from_slice(&self.cosets.homes[..len]);
        for (level, rows) in self.outward.iter().enumerate().rev() {
            let outward = &rows[before[level] as usize];
            points[level..].iter_mut().for_each(|point| *point = at(outward, *point));
        }
        for undoing in &self.backward {
            before.iter_mut().zip(&*points).for_each(|(to, &point)| *to = at(undoing, point));
            visit(self.cosets.sift(before).expect("moves stay within the orbit"));
        }
    }
}

/// The items of a state, as points that its moves permute. Pieces that move in the same way share their points.
struct Pieces {
    /// For each place and value that can occur: the piece, unless it is a filler, and its point.
    items: HashMap<(usize, u8), (Option<usize>, u8)>,
    /// Leaving out repeats, these are the last point, the one before it, and so on.
    homes: Vec<u8>,
    backward: Vec<Permutation>,
}

impl Pieces {
    fn of(moves: &Moves, goal: &[u8]) -> Option<Self> {
        let undone = |number: usize, (from, value): (usize, u8)| {
            let place = moves.forward[number].sources[from] as usize;
            (place, moves.backward[number].arriving(place, value))
        };
        let (mut items, mut homes) = (HashMap::default(), Vec::new());
        let mut is_filled = vec![false; goal.len()];
        // For each way of moving, what each move does to its points.
        let mut kinds: Vec<Vec<Vec<usize>>> = Vec::new();
        for home in goal.iter().copied().enumerate() {
            if items.insert(home, (None, 0)).is_some() {
                continue;
            }
            let (mut track, mut done) = (vec![home], 0);
            while let Some(&item) = track.get(done) {
                let next = (0..moves.forward.len()).map(|number| undone(number, item));
                track.extend(next.filter(|&next| items.insert(next, (None, 0)).is_none()));
                done += 1;
            }
            if track[1..].iter().any(|&(place, value)| goal[place] == value) {
                // A filler's place must settle its value.
                let mut places = track.iter().map(|item| item.0);
                places.all(|place| !std::mem::replace(&mut is_filled[place], true)).then_some(())?;
                continue;
            }
            track.sort_unstable();
            let index = |item| track.binary_search(&item).expect("the track is closed");
            let images = |number| track.iter().map(|&item| index(undone(number, item))).collect();
            let kind: Vec<Vec<usize>> = (0..moves.forward.len()).map(images).collect();
            let first: usize =
                kinds.iter().take_while(|it| **it != kind).map(|it| it[0].len()).sum();
            (first + track.len() <= MAX_POINTS && homes.len() < MAX_PIECES).then_some(())?;
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
            let points = (first as u8..).map(|point| (Some(homes.len()), point));
            items.extend(track.iter().copied().zip(points));
            homes.push((first + index(home)) as u8);
        }
        let mut backward = vec![Vec::new(); moves.forward.len()];
        for kind in kinds {
            for (all, own) in backward.iter_mut().zip(kind) {
                let first = all.len();
                all.extend(own.into_iter().map(|point| (first + point) as u8));
            }
        }
        (!homes.is_empty()).then(|| Self { items, homes, backward }.with_homes_last())
    }

    /// Numbers the points anew.
    fn with_homes_last(mut self) -> Self {
        let mut old: Vec<u8> = Vec::new();
        for point in self.homes.iter().copied().chain(0..self.backward[0].len() as u8) {
            if !old.contains(&point) {
                old.insert(0, point);
            }
        }
        let new = super::group::inverse(&old);
        let points = self.items.values_mut().map(|item| &mut item.1).chain(&mut self.homes);
        points.for_each(|point| *point = new[*point as usize]);
        for images in &mut self.backward {
            *images = old.iter().map(|&point| new[images[point as usize] as usize]).collect();
        }
        self
    }
}
