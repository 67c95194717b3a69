//! Boards as compiled code reads them.
//!
//! Up to 16 cells are the nibbles of one word. A larger board has a word for the tile in each
//! cell, and then one for the cell of each tile.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use crate::domains::tiles::{
    self, Board, Cells, LinearConflict, Packed, Shape, Slide, SlidingTiles, TileCosts, Wide,
};
use crate::jit::{Accessor, Column, Layout, Record, RecordKind, Runner};
use crate::script::runtime::{KeyCodec, Value, count};
use crate::script::solving::as_estimate;
use crate::search::path::{Heuristic, Incremental, Regular};

const NIBBLES: usize = 16;

pub(super) const CODEC: KeyCodec<Board> = KeyCodec {
    tag: 0,
    write: |board| (size_of_shape(board.shape()), words_of(board)),
    read: |size, words| board_of(shape_of(size), words),
    layout: |size| layout(shape_of(size)),
};

/// A board's rows and columns as one number.
fn size_of_shape(shape: Shape) -> u32 {
    (shape.rows() * 16 + shape.cols()) as u32
}

fn shape_of(size: u32) -> Shape {
    Shape::new(size as usize / 16, size as usize % 16).expect("it was a board's shape")
}

pub(super) fn record(board: &Board) -> Record {
    Record { layout: layout(board.shape()), words: words_of(board) }
}

pub(super) fn layout(shape: Shape) -> Rc<Layout> {
    let len = shape.len();
    let words = |first| Column::Words { first, len, values: 0..=len as i64 - 1 };
    let (size, tiles, places) = match len {
        ..=NIBBLES => (1, Column::Nibbles { len }, Column::NibblePlaces { len }),
        _ => (2 * len, words(0), words(len)),
    };
    let by_cell = move |line: fn(Shape, usize) -> usize| {
        (0..len).map(|cell| line(shape, cell) as i64).collect()
    };
    let accessor = move |name: &str, goal: Option<&[i64]>| {
        Some(match name {
            "len" => Accessor::Constant(count(len)),
            "rows" => Accessor::Constant(count(shape.rows())),
            "cols" => Accessor::Constant(count(shape.cols())),
            "blank" => Accessor::Entry(places.clone(), 0),
            "[]" => Accessor::Lookup(tiles.clone()),
            "at" => Accessor::Grid(tiles.clone(), shape.cols()),
            "cell_of" => Accessor::Lookup(places.clone()),
            "row_of" => Accessor::Mapped(places.clone(), by_cell(Shape::row)),
            "col_of" => Accessor::Mapped(places.clone(), by_cell(Shape::col)),
            "for" | "to_array" => Accessor::Items(tiles.clone()),
            "==" => Accessor::SameWords,
            "to_string" => text(shape),
            "new" => Accessor::FromItems(
                len,
                Arc::new(move |tiles, _, room| {
                    let board = Board::new(shape, tiles);
                    board.map(|board| room.copy_from_slice(&words_of(&board))).is_ok().into()
                }),
            ),
            "neighbors" => {
                Accessor::Records(4, Arc::new(move |words, _, room| neighbors(shape, words, room)))
            }
            _ if len <= NIBBLES => return built_in::<Packed>(name, shape, goal),
            _ => return built_in::<Wide>(name, shape, goal),
        })
    };
    Rc::new(Layout {
        name: format!("{shape} board"),
        type_name: Board::NAME,
        words: size,
        kind: Some(RecordKind { tag: CODEC.tag, size: size_of_shape(shape) }),
        accessor: Box::new(accessor),
    })
}

#[inline(always)]
pub(super) fn with_words<C: Cells, R>(
    cells: &C,
    shape: Shape,
    read: impl FnOnce(&[i64]) -> R,
) -> R {
    if C::CAPACITY <= NIBBLES || shape.len() <= NIBBLES {
        return read(&[
            (0..NIBBLES).fold(0, |word, cell| word | i64::from(cells.tile(cell)) << (4 * cell))
        ]);
    }
    let (len, mut words) = (shape.len(), [0; 2 * Wide::CAPACITY]);
    for cell in 0..len {
        words[cell] = cells.tile(cell).into();
        words[len + usize::from(cells.tile(cell))] = cell as i64;
    }
    read(&words[..2 * len])
}

fn words_of(board: &Board) -> Vec<i64> {
    with_words(&Wide::pack(board), board.shape(), <[i64]>::to_vec)
}

#[inline]
fn board_of(shape: Shape, words: &[i64]) -> Board {
    Board::from_fn(shape, |cell| tile_in(words, cell))
}

#[inline(always)]
fn tile_in(words: &[i64], cell: usize) -> u8 {
    if let [nibbles] = words { (nibbles >> (4 * cell)) as u8 & 15 } else { words[cell] as u8 }
}

/// A board as it prints. Each tile takes the same width, and is followed by a space or a new line.
fn text(shape: Shape) -> Accessor {
    let width = (shape.len() - 1).to_string().len() + 1;
    let is_line_end = |index: usize| (index + 1).is_multiple_of(shape.cols() * width);
    let blank: Vec<i64> = (0..shape.len() * width - 1)
        .map(|index| if is_line_end(index) { '\n' } else { ' ' } as i64)
        .collect();
    let write = move |words: &[i64], _: &[i64], room: &mut [i64]| {
        room.copy_from_slice(&blank);
        for cell in 0..shape.len() {
            let (tile, place) = (tile_in(words, cell), cell * width);
            room[place + width - 2] = if tile == 0 { b'x' } else { b'0' + tile % 10 }.into();
            if tile >= 10 {
                room[place] = (b'0' + tile / 10).into();
            }
        }
        0
    };
    Accessor::Text(shape.len() * width - 1, Arc::new(write))
}

fn neighbors(shape: Shape, words: &[i64], room: &mut [i64]) -> i64 {
    if let &[nibbles] = words {
        let blank = (0..shape.len()).position(|cell| nibbles >> (4 * cell) & 15 == 0).unwrap_or(0);
        let slid = |cell: usize| {
            nibbles & !(15 << (4 * cell)) | (nibbles >> (4 * cell) & 15) << (4 * blank)
        };
        return room
            .iter_mut()
            .zip(shape.beside(blank))
            .map(|(slot, cell)| *slot = slid(cell))
            .count() as i64;
    }
    let board = board_of(shape, words);
    let slots = room.chunks_mut(words.len()).zip(board.neighbors());
    slots.map(|(slot, neighbor)| slot.copy_from_slice(&words_of(&neighbor))).count() as i64
}

fn built_in<C: Cells>(name: &str, shape: Shape, goal: Option<&[i64]>) -> Option<Accessor> {
    Some(match name {
        "misplaced" => distance::<C, _>(shape, goal, TileCosts::misplaced, tiles::misplaced),
        "manhattan" => distance::<C, _>(shape, goal, TileCosts::manhattan, tiles::manhattan),
        "linear_conflict" => {
            distance::<C, _>(shape, goal, LinearConflict::new, tiles::linear_conflict)
        }
        _ => return None,
    })
}

/// A built-in heuristic. Tables are made for the goal that is known beforehand, or else for the first
/// that it is given. Any other is measured without tables.
fn distance<C: Cells, H: Heuristic<SlidingTiles<C>> + Send + Sync + 'static>(
    shape: Shape,
    goal: Option<&[i64]>,
    prepare: fn(&Board) -> H,
    measure: fn(&Board, &Board) -> u32,
) -> Accessor {
    let estimate = move |heuristic: &H, words: &[i64]| {
        let estimate = heuristic.estimate(&C::pack(&board_of(shape, words)));
        estimate.expect("a built-in heuristic cannot fail") as i64
    };
    if let Some(goal) = goal {
        let heuristic = prepare(&board_of(shape, goal));
        return Accessor::Distance(Arc::new(move |words, _, _| estimate(&heuristic, words)));
    }
    let first = OnceLock::new();
    Accessor::Distance(Arc::new(move |words, goal, _| {
        match first.get_or_init(|| (goal.to_vec(), prepare(&board_of(shape, goal)))) {
            (known, heuristic) if known.iter().eq(goal) => estimate(heuristic, words),
            _ => measure(&board_of(shape, words), &board_of(shape, goal)).into(),
        }
    }))
}

/// A compiled heuristic, on any thread. Whatever is out of the ordinary (a fault, a long call, a
/// dead end) is left to the ordered search, which has the evaluator and the clock.
pub(super) struct Compiled<'a> {
    pub(super) shape: Shape,
    pub(super) code: &'a Runner,
}

impl<C: Cells> Incremental<SlidingTiles<C>> for Compiled<'_> {
    type Value = f64;
    /// The function's answer; NaN if there is none.
    type Memo = f64;

    const IS_SLOW: bool = true;

    #[inline(always)]
    fn begin(&self, state: &C) -> f64 {
        with_words(state, self.shape, |words| self.code.call(words, &|| false)).unwrap_or(f64::NAN)
    }

    #[inline(always)]
    fn advance(&self, answer: &mut f64, _: <SlidingTiles<C> as Regular>::Key, _: Slide, state: &C) {
        *answer = self.begin(state);
    }

    #[inline(always)]
    fn settle(&self, answer: &mut f64) -> Option<f64> {
        as_estimate(*answer).filter(|estimate| estimate.is_finite())
    }
}
