//! Which arrays of an `.npz` file hold the labels, the points or the graph.

use clusterscore::building::words::{listed, quoted};

use crate::guess::names::names_point_ids;

const POINT_KEYS: &[&str] = &["features", "embeddings", "X", "x", "feats", "points", "data"];
const NEIGHBOUR_KEYS: &[&str] = &["idx", "I", "indices", "neighbours", "neighbors", "nbrs", "index", "ids"];
const SCORE_KEYS: &[&str] = &["dist", "D", "distances", "dists", "scores", "sims", "similarities"];

/// An array of an archive, as its header describes it.
#[derive(Clone)]
pub struct Member {
    pub key: String,
    /// Empty if the header is unreadable.
    pub shape: Vec<u64>,
}

/// The arrays of an archive. There is at least one.
#[derive(Clone)]
pub struct Contents {
    pub members: Vec<Member>,
}

/// How an archive holds a graph.
#[derive(Debug, PartialEq, Eq)]
pub enum GraphArrays<'a> {
    /// Each item's neighbours, and their scores.
    Neighbours { ids: &'a str, scores: &'a str },
    /// One array, as in an `.npy` file.
    Single(&'a str),
    /// What `scipy.sparse.save_npz` writes.
    Sparse,
    /// The columns of a table of edges.
    Columns,
}

impl Contents {
    fn get(&self, key: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.key == key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    fn first_of(&self, keys: &[&str]) -> Option<&Member> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// The other array of the same shape, if there is just one.
    fn only_twin_of(&self, member: &Member) -> Option<&Member> {
        let mut twins =
            self.members.iter().filter(|other| other.shape == member.shape && other.key != member.key);
        twins.next().filter(|_| twins.next().is_none())
    }

    /// The keys of the arrays whose shape fits. A lone array always does, so that the error is about its shape.
    fn keys_shaped(&self, fits: impl Fn(&[u64]) -> bool) -> Vec<&str> {
        let fitting = self.members.iter().filter(|member| self.members.len() == 1 || fits(&member.shape));
        fitting.map(|member| member.key.as_str()).collect()
    }

    pub fn listing(&self) -> String {
        listed(self.members.iter().map(|member| quoted(&member.key)), 12)
    }

    /// The arrays that can be columns of a table.
    pub fn lists(&self) -> Vec<&str> {
        self.keys_shaped(|shape| matches!(shape, [_] | [_, 1] | [1, _]))
    }

    /// Whether this is a compressed sparse matrix from SciPy.
    pub fn is_sparse_points(&self) -> bool {
        self.has("indptr") && self.has("format")
    }

    /// The array with a usual key for points if it is a matrix, else the only matrix.
    pub fn points(&self) -> Option<&str> {
        let matrices = self.keys_shaped(|shape| matches!(shape, [_, (2..)]));
        if let Some(usual) = self.first_of(POINT_KEYS)
            && matrices.contains(&usual.key.as_str())
        {
            return Some(&usual.key);
        }
        if let [only] = matrices[..] { Some(only) } else { None }
    }

    /// The first list that is named like ids and has one for each of `rows` points.
    pub fn point_ids(&self, rows: usize) -> Option<&str> {
        let ids = self
            .members
            .iter()
            .find(|member| names_point_ids(&member.key) && member.shape == [rows as u64])?;
        Some(&ids.key)
    }

    /// The first rule that fits wins.
    pub fn graph(&self) -> Option<GraphArrays<'_>> {
        if let Some(ids) = self.first_of(NEIGHBOUR_KEYS)
            && ids.shape.len() == 2
            && let Some(scores) = self.first_of(SCORE_KEYS).or_else(|| self.only_twin_of(ids))
        {
            return Some(GraphArrays::Neighbours { ids: &ids.key, scores: &scores.key });
        }
        if let [only] = &self.members[..] {
            return Some(GraphArrays::Single(&only.key));
        }
        if self.has("format") && self.has("shape") {
            return Some(GraphArrays::Sparse);
        }
        if self.get("data").is_some_and(|data| data.shape.len() == 3) {
            return Some(GraphArrays::Single("data"));
        }
        if self.members[0].shape.len() <= 1 { Some(GraphArrays::Columns) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contents that text such as "x:5,2 id:5" describes.
    fn contents(text: &str) -> Contents {
        let member = |entry: &str| {
            let (key, shape) = entry.split_once(':').unwrap();
            Member {
                key: key.into(),
                shape: shape.split_terminator(',').map(|side| side.parse().unwrap()).collect(),
            }
        };
        Contents { members: text.split(' ').map(member).collect() }
    }

    #[test]
    fn arrays_of_points() {
        let examples = [
            ("a:5", Some("a")),
            ("a:5,2 id:5", Some("a")),
            ("a:5,2 X:5,3", Some("X")),
            ("a:5,2 x:5", Some("a")),
            ("a:5,2 b:5,2", None),
        ];
        for (text, expected) in examples {
            assert_eq!(contents(text).points(), expected, "{text}");
        }
    }

    #[test]
    fn arrays_of_graphs() {
        let examples = [
            ("D:5,2 I:5,2", Some(GraphArrays::Neighbours { ids: "I", scores: "D" })),
            ("idx:5,2 sim:5,2 k:", Some(GraphArrays::Neighbours { ids: "idx", scores: "sim" })),
            ("idx:5,2 a:5,2 b:5,2", None),
            ("a:5,3", Some(GraphArrays::Single("a"))),
            ("indices:9 indptr:6 format: shape:2 data:9", Some(GraphArrays::Sparse)),
            ("k: data:5,2,4", Some(GraphArrays::Single("data"))),
            ("a:9 b:9 dist:9", Some(GraphArrays::Columns)),
            ("a:5,2 b:5,2", None),
        ];
        for (text, expected) in examples {
            assert_eq!(contents(text).graph(), expected, "{text}");
        }
    }
}
