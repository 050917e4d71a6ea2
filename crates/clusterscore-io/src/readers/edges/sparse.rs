//! Graphs in sparse matrices, read as SciPy reads them.

use clusterscore::Result;
use clusterscore::building::{Graph, parallel};
use clusterscore::sweep::{Edge, Edges};

use crate::formats::npy::values::Numbers;
use crate::readers::edges::arrays::graph_of_arrays;
use crate::readers::edges::error::EdgesError;

/// The graph of a matrix with a row and a column for each of `items` items, from the row, the column and the value
/// of each entry. Repeated entries are summed.
pub fn graph_of_sparse<'a>(
    name: &str,
    shape: &[u64],
    entries: [Numbers<'a>; 3],
    items: usize,
) -> Result<Graph<'a>> {
    if shape != [items as u64; 2] {
        let sides: Vec<String> = shape.iter().map(u64::to_string).collect();
        return Err(EdgesError::SparseShape { name: name.into(), shape: sides.join(", "), items }.into());
    }
    let is_single = matches!(entries[2], Numbers::F32(_));
    let mut graph = graph_of_arrays(entries);
    if may_repeat(graph.edges.as_ref(), items)? {
        let mut buffer = Vec::new();
        let edges = graph.edges.read(0..graph.edges.entries(), items, &mut buffer)?.to_vec();
        graph.edges = Box::new(summed(edges, is_single));
    }
    Ok(graph)
}

/// False if the edges come by rising source and none repeats, as is usual. Those need no copy.
fn may_repeat(edges: &dyn Edges, items: usize) -> Result<bool> {
    const EDGES_AT_ONCE: usize = 1 << 12;
    let mut last_source_of_target = vec![u32::MAX; items];
    let mut last_source = 0;
    let mut buffer = Vec::new();
    for range in parallel::pieces(0..edges.entries(), EDGES_AT_ONCE) {
        for &Edge { source, target, .. } in edges.read(range, items, &mut buffer)? {
            if source < last_source || last_source_of_target[target as usize] == source {
                return Ok(true);
            }
            last_source = source;
            last_source_of_target[target as usize] = source;
        }
    }
    Ok(false)
}

/// One edge for each source and target. SciPy sums in the precision of the matrix, which `is_single` tells.
fn summed(mut edges: Vec<Edge>, is_single: bool) -> Vec<Edge> {
    let ends = |edge: &Edge| (edge.source, edge.target);
    edges.sort_by_key(ends);
    edges.dedup_by(|repeat, kept| {
        if ends(repeat) != ends(kept) {
            return false;
        }
        let sum = kept.score + repeat.score;
        kept.score = if is_single { f64::from(sum as f32) } else { sum };
        true
    });
    edges
}
