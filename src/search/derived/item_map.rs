//! Functions from arrays to arrays, in which each item of the result depends on one item of the argument.
//!
//! Such a function is known whole from a few samples, if each place has each of its values in one of them.

use super::moves::Moves;

/// The most values that one place may have.
const MAX_VALUES: usize = 255;

/// One array that a function made of a sample, and the cost of that step.
pub(crate) struct Traced {
    /// Each item, and the only place on which it depends, if there is one.
    pub(crate) items: Vec<(i64, Option<usize>)>,
    pub(crate) cost: f64,
}

/// Gives the arrays that a function makes of a sample. It must have proved that they depend on nothing else.
type Trace<'a> = dyn FnMut(&[i64]) -> Option<Vec<Traced>> + 'a;

/// For each place, the values that it may have.
#[derive(Clone)]
pub(crate) struct Values(pub(super) Vec<Vec<i64>>);

impl Values {
    /// Those in some arrays. `None` unless these have one length, which is not 0.
    pub(crate) fn of(states: &[&[i64]]) -> Option<Self> {
        let mut values = Self(vec![Vec::new(); states.first().filter(|it| !it.is_empty())?.len()]);
        states.iter().try_for_each(|state| values.add(state.iter().copied()))?;
        Some(values)
    }

    fn add(&mut self, state: impl ExactSizeIterator<Item = i64>) -> Option<()> {
        (state.len() == self.0.len()).then_some(())?;
        for (known, value) in self.0.iter_mut().zip(state) {
            if !known.contains(&value) {
                (known.len() < MAX_VALUES).then(|| known.push(value))?;
            }
        }
        Some(())
    }
}

pub(crate) struct ItemMap {
    pub(super) items: Vec<Item>,
    pub(super) cost: f64,
}

/// How one item of the result is made.
pub(super) struct Item {
    /// A constant counts as made from the same place, or else from the last.
    pub(super) source: usize,
    /// Each value of the source, and the item that it gives.
    table: Vec<(i64, i64)>,
}

impl Item {
    pub(super) fn of(&self, value: i64) -> Option<i64> {
        self.table.iter().find(|row| row.0 == value).map(|row| row.1)
    }
}

impl ItemMap {
    /// The maps of a function that gives one array or more, for all arrays with these `values`. If it `iterates`,
    /// the values of its results are added to them. `None` if it is not the same for all.
    pub(crate) fn learn(
        values: &mut Values,
        iterates: bool,
        trace: &mut Trace,
    ) -> Option<Vec<Self>> {
        let (mut maps, mut tried) = (Vec::<Self>::new(), vec![0; values.0.len()]);
        while tried.iter().zip(&values.0).any(|(&tried, all)| tried < all.len()) {
            let next_value = |(tried, all): (&mut usize, &Vec<i64>)| {
                *tried = all.len().min(*tried + 1);
                all[*tried - 1]
            };
            let sample: Vec<i64> = tried.iter_mut().zip(&values.0).map(next_value).collect();
            let results = trace(&sample).filter(|results| !results.is_empty())?;
            let source =
                |place: usize, traced: Option<usize>| traced.unwrap_or(place.min(sample.len() - 1));
            if maps.is_empty() {
                maps.extend(results.iter().map(|result| {
                    Self {
                        items: (result.items.iter().enumerate())
                            .map(|(place, it)| Item {
                                source: source(place, it.1),
                                table: Vec::new(),
                            })
                            .collect(),
                        cost: result.cost,
                    }
                }));
            }
            (results.len() == maps.len()).then_some(())?;
            for (map, result) in maps.iter_mut().zip(results) {
                (result.cost == map.cost && result.items.len() == map.items.len()).then_some(())?;
                for (place, (item, &(made, from))) in
                    map.items.iter_mut().zip(&result.items).enumerate()
                {
                    (item.source == source(place, from)).then_some(())?;
                    match item.of(sample[item.source]) {
                        Some(known) => (known == made).then_some(())?,
                        None => item.table.push((sample[item.source], made)),
                    }
                }
                if iterates {
                    values.add(result.items.iter().map(|item| item.0))?;
                }
            }
        }
        Some(maps)
    }
}

impl Moves {
    /// The values that each place may have in the states that can be reached from these.
    pub(crate) fn values_from(&self, states: &[&[i64]]) -> Option<Values> {
        let mut values = Values::of(states).filter(|values| values.0.len() == self.places())?;
        let mut pending: Vec<(usize, i64)> =
            states.iter().flat_map(|state| state.iter().copied().enumerate()).collect();
        while let Some((from, value)) = pending.pop() {
            for (next, undoing) in self.forward.iter().zip(&self.backward) {
                let place = undoing.sources[from] as usize;
                let arrived = self.turned(next, place, value)?;
                if !values.0[place].contains(&arrived) {
                    values.0[place].push(arrived);
                    pending.push((place, arrived));
                }
            }
        }
        Some(values)
    }

    /// Whether `project` makes of each of these moves either no step, or one of the `simpler` moves that costs
    /// no more, in every state with these `values`. Then it is a sound abstraction.
    pub(crate) fn are_kept_by(&self, project: &ItemMap, simpler: &Self, values: &Values) -> bool {
        let (standstill, costless) = (simpler.standstill(), 0.0);
        let images: Vec<_> =
            simpler.forward.iter().zip(&simpler.costs).chain([(&standstill, &costless)]).collect();
        project.items.len() == simpler.places()
            && (0..self.forward.len()).all(|number| {
                // The move with the same number is nearly always the one, so it is tried first.
                let mut images = images.iter().cycle().skip(number).take(images.len());
                images.any(|&(image, &cost)| {
                    let commutes = |place: usize| {
                        let projected = &project.items[place];
                        let from = self.forward[number].sources[projected.source] as usize;
                        let moved_first = values.0[from].iter().map(|&value| {
                            projected.of(self.turned(
                                &self.forward[number],
                                projected.source,
                                value,
                            )?)
                        });
                        let earlier = &project.items[image.sources[place] as usize];
                        let moved_last = (values.0[earlier.source].iter())
                            .map(|&value| simpler.turned(image, place, earlier.of(value)?));
                        if from == earlier.source {
                            return moved_first.zip(moved_last).all(|(a, b)| a.is_some() && a == b);
                        }
                        let mut all = moved_first.chain(moved_last);
                        all.next().flatten().is_some_and(|first| all.all(|it| it == Some(first)))
                    };
                    cost <= self.costs[number] && (0..simpler.places()).all(commutes)
                })
            })
    }
}
