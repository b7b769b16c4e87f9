//! What a search is asked, and the ground that this rules out.

use crate::arrays::Bits;
use crate::network::{Link, Network};

/// A number of hops that never runs out.
pub const UNLIMITED: u32 = u32::MAX;

/// The hops that are left after `taken` more.
#[inline]
pub fn after(hops: u32, taken: u32) -> u32 {
    if hops == UNLIMITED { hops } else { hops - taken }
}

#[derive(Clone, Debug)]
pub struct Query {
    pub from: u32,
    pub to: u32,
    pub avoid: Bits,
    pub avoid_edges: Bits,
    pub max_cost: u64,
    pub max_hops: u32,
    /// Whether the walk of no edges counts.
    pub empty: bool,
}

impl Query {
    /// With nothing avoided and no limit.
    pub fn new(from: u32, to: u32) -> Self {
        let (avoid, avoid_edges) = <_>::default();
        Self { from, to, avoid, avoid_edges, max_cost: u64::MAX, max_hops: UNLIMITED, empty: false }
    }

    pub(crate) fn avoids_nothing(&self) -> bool {
        self.avoid.is_empty() && self.avoid_edges.is_empty()
    }

    /// Whether neither the link's edge nor its node is avoided.
    #[inline]
    pub(crate) fn allows(&self, link: &Link) -> bool {
        !self.avoid_edges.contains(link.edge) && !self.avoid.contains(link.node)
    }

    /// Whether a route may take an outgoing link: the only zone that it may enter is its target.
    #[inline]
    pub(crate) fn may_follow(&self, network: &Network, link: &Link) -> bool {
        self.allows(link) && (link.node == self.to || !network.is_zone(link.node))
    }
}
