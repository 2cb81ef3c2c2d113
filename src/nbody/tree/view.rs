//! What a traversal reads.

use super::cell::Cell;
use super::params::Params;
use super::point::Point;
use super::store::Store;
use super::terms::Terms;

#[derive(Clone, Copy)]
pub(super) struct TreeView<'a> {
    pub params: &'a Params,
    pub cells: &'a [Cell],
    pub bodies: &'a [Point],
    pub terms: &'a Terms,
    pub multipoles: &'a Store,
}
