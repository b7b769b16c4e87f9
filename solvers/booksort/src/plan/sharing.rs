//! Parts that need waste, sharing it.
//!
//! Moves that bring k parts together waste at least k - 1. So a group of parts that each need 1
//! can save 1 between them and no more, and what is sought is the most groups that do.
//! A group that can't save by itself may still do so while other moves reorder it, unless it lies
//! in two stretches of the ring at most.

use std::collections::HashMap;

use solverd_api::{Reservation, Stop};

use super::Layout;
use super::task::Task;
use crate::graph::{Parts, Step};
use crate::search::{Needy, Search};

/// Every way to group a batch is weighed. Twelve divides into twos, threes and fours.
pub const MOST_MEMBERS: usize = 12;

/// A bit for each member.
type Group = usize;

pub struct Batch {
    pub members: Vec<Needy>,
    /// For each member, the members that follow its first three stretches; 0 for another part.
    neighbours: Vec<Vec<Group>>,
    /// The groups that have been tried.
    groups: HashMap<Group, Task>,
    memory: Vec<Reservation>,
    /// The best grouping if every group that isn't refuted saves.
    hoped: Vec<Group>,
    /// The best grouping into groups that are known to save.
    known: Vec<Group>,
    least_waste: usize,
}

fn size(group: Group) -> usize {
    group.count_ones() as usize
}

fn bits(group: Group) -> impl Iterator<Item = usize> {
    (0..MOST_MEMBERS).filter(move |bit| group >> bit & 1 == 1)
}

impl Batch {
    pub fn new(members: &[Needy], parts: &Parts) -> Self {
        let member_at = |place: u16| {
            let holds = |member: &Needy| parts.places(member.part).binary_search(&place).is_ok();
            members.iter().position(holds).map_or(0, |bit| 1 << bit)
        };
        let neighbours = |member: &Needy| parts.exits(member.part).take(3).map(member_at).collect();
        Self {
            members: members.to_vec(),
            neighbours: members.iter().map(neighbours).collect(),
            groups: HashMap::new(),
            memory: Vec::new(),
            hoped: Vec::new(),
            known: Vec::new(),
            least_waste: 0,
        }
    }

    /// For the whole graph, whatever its other parts are.
    pub fn least_waste(&self) -> usize {
        self.least_waste
    }

    /// The parts of each group that saves, and the steps that sort them.
    pub fn savings(&self) -> impl Iterator<Item = (impl Iterator<Item = usize>, &[Step])> {
        self.known.iter().map(|group| {
            let steps = self.groups[group].best.as_deref().expect("a known group has steps");
            (self.members_of(*group).map(|member| member.part), steps)
        })
    }

    fn members_of(&self, group: Group) -> impl Iterator<Item = &Needy> {
        bits(group).map(|bit| &self.members[bit])
    }

    /// One try at each hoped-for group that is still in doubt.
    pub fn advance(&mut self, layout: &Layout, search: &mut Search<'_>) -> Result<(), Stop> {
        let mut is_stale = self.least_waste == 0;
        if !is_stale && self.known.len() == self.hoped.len() {
            return Ok(());
        }
        for &group in &self.hoped {
            if !self.groups.contains_key(&group) {
                let parts: Vec<usize> = self.members_of(group).map(|member| member.part).collect();
                let task = layout.union(&parts).wanting(size(group) - 1);
                self.memory.push(search.budget.reserve(2 * size_of_val(&*task.graph.next))?);
                self.groups.insert(group, task);
            }
            let task = self.groups.get_mut(&group).expect("just made");
            if task.best.is_none() {
                task.advance(search)?;
                is_stale |= task.best.is_some()
                    || task.least_waste == size(group)
                    || task.tries().is_power_of_two();
            }
        }
        if is_stale {
            search.charge(3_usize.pow(self.members.len() as u32) / 3 + 1)?;
            self.regroup();
        }
        Ok(())
    }

    fn regroup(&mut self) {
        // The effort that a group is likely to need still; `None` if it can't save.
        let effort = |group: Group| match self.groups.get(&group) {
            Some(task) if task.best.is_some() => Some(0),
            Some(task) if task.least_waste == size(group) => None,
            task => {
                let arf: Option<usize> =
                    self.members_of(group).map(|member| member.arf.map(usize::from)).sum();
                let may_save = size(group) > 1 && arf.is_none_or(|sum| sum % 2 == 0);
                may_save.then(|| (task.map_or(0, Task::tries) as u64 + 1) << (2 * size(group)))
            }
        };
        let mut efforts: Vec<_> = (0..1 << self.members.len()).map(effort).collect();
        self.hoped = most_groups(&efforts);
        // With a waste of 1 in all, nothing can reorder a group.
        let if_alone = self.members.len() - self.hoped.len();
        self.least_waste = if_alone.min(2).max(self.least_waste_with_help(&efforts));
        efforts.iter_mut().for_each(|effort| *effort = effort.filter(|&effort| effort == 0));
        self.known = most_groups(&efforts);
    }

    /// Counts only the members, and rules out only the groups, that no other moves can reorder.
    fn least_waste_with_help(&self, efforts: &[Option<u64>]) -> usize {
        let is_sheltered = |group: Group| {
            let neighbours = bits(group).flat_map(|bit| &self.neighbours[bit]);
            neighbours.filter(|&neighbour| neighbour & group == 0).count() <= 2
        };
        let singles = (0..self.members.len()).map(|bit| 1 << bit);
        let counted: Group = singles.filter(|&single| is_sheltered(single)).sum();
        let may_save = |(group, effort): (Group, &Option<u64>)| {
            (group & !counted == 0 && (effort.is_some() || !is_sheltered(group))).then_some(0)
        };
        let chances: Vec<_> = efforts.iter().enumerate().map(may_save).collect();
        size(counted) - most_groups(&chances).len()
    }
}

/// The most disjoint groups among those that have an effort, and of those the least effort.
fn most_groups(efforts: &[Option<u64>]) -> Vec<Group> {
    const ONE_GROUP: u64 = 1 << 58;
    // For each set of members: its best score, and the group that its lowest member is in.
    let mut best = vec![(0, 0); efforts.len()];
    for set in 1..efforts.len() {
        let (others, lowest) = (set & (set - 1), 1 << set.trailing_zeros());
        best[set] = (best[others].0, lowest);
        let mut partners = others;
        while partners > 0 {
            if let Some(effort) = efforts[partners | lowest] {
                let score = best[others ^ partners].0 + ONE_GROUP - effort;
                best[set] = best[set].max((score, partners | lowest));
            }
            partners = (partners - 1) & others;
        }
    }
    let sets = std::iter::successors(Some(efforts.len() - 1), |&set| Some(set ^ best[set].1));
    sets.take_while(|&set| set > 0)
        .map(|set| best[set].1)
        .filter(|&group| size(group) > 1)
        .collect()
}
