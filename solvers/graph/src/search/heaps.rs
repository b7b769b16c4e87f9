//! Persistent leftist heaps in one arena. A heap is a number, and stays as it is for good.

use crate::arrays::bytes_of;

/// The heap with nothing in it.
pub const EMPTY: u32 = 0;

#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    key: u64,
    item: u32,
    children: [u32; 2],
    /// The length of the right spine, which is the shorter one.
    rank: u32,
}

pub struct Heaps(Vec<Branch>);

impl Heaps {
    pub fn new() -> Self {
        Self(vec![Branch::default()])
    }

    /// The least key, and its item.
    #[inline]
    pub fn top(&self, heap: u32) -> Option<(u64, u32)> {
        let Branch { key, item, .. } = self.0[heap as usize];
        (heap != EMPTY).then_some((key, item))
    }

    /// Two heaps that hold all but the top.
    #[inline]
    pub fn children(&self, heap: u32) -> [u32; 2] {
        self.0[heap as usize].children
    }

    /// A heap like `heap` with one more item. Only its right spine is copied.
    pub fn insert(&mut self, heap: u32, key: u64, item: u32) -> u32 {
        let top = self.0[heap as usize];
        let branch = if heap == EMPTY || key <= top.key {
            Branch { key, item, children: [heap, EMPTY], rank: 1 }
        } else {
            let mut children = [top.children[0], self.insert(top.children[1], key, item)];
            let [left, right] = children.map(|child| self.0[child as usize].rank);
            if left < right {
                children.reverse();
            }
            Branch { children, rank: left.min(right) + 1, ..top }
        };
        self.0.push(branch);
        self.0.len() as u32 - 1
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.0)
    }
}
