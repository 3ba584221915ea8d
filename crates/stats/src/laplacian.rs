//! Linear systems in the Laplacian of a connected graph, which is the Hessian of a pool's ratings.

/// So many rows are worked on together, so that each of the others is fetched once for them all.
const PANEL: usize = 16;

/// A Laplacian after Gaussian elimination, with its last node held at 0.
///
/// Each pivot is the sum of the weights that remain in its row (Grassmann, Taksar and Heyman).
/// Nothing is subtracted, so pivots stay positive however unequal the weights are.
pub(crate) struct Laplacian {
    /// For each node but the last, its weight to each later node.
    rows: Vec<Vec<f64>>,
    pivots: Vec<f64>,
}

impl Laplacian {
    /// Takes each edge as its two nodes, and its weight. It is fastest if the nodes with few edges
    /// come first.
    pub(crate) fn new(nodes: usize, edges: impl Iterator<Item = ([usize; 2], f64)>) -> Self {
        let mut rows: Vec<_> = (1..nodes).map(|next| vec![0.0; nodes - next]).collect();
        for ([one, other], weight) in edges {
            let (low, high) = (one.min(other), one.max(other));
            rows[low][high - low - 1] += weight;
        }
        let mut pivots: Vec<f64> = Vec::new();
        for start in (0..rows.len()).step_by(PANEL) {
            for node in start..rows.len() {
                let (done, rest) = rows.split_at_mut(node);
                for earlier in start..node.min(start + PANEL) {
                    let (weight, beyond) =
                        done[earlier][node - earlier - 1..].split_first().expect("it is later");
                    add_multiple(&mut rest[0], weight / pivots[earlier], beyond);
                }
                if node < start + PANEL {
                    pivots.push(rest[0].iter().sum());
                }
            }
        }
        Self { rows, pivots }
    }

    /// The x with L·x = `b` and a last element of 0.
    pub(crate) fn solve(&self, b: Vec<f64>) -> Vec<f64> {
        let mut x = b;
        self.eliminate(std::slice::from_mut(&mut x));
        x[self.rows.len()] = 0.0;
        for (node, row) in self.rows.iter().enumerate().rev() {
            let pull: f64 = row.iter().zip(&x[node + 1..]).map(|(weight, x)| weight * x).sum();
            x[node] = (x[node] + pull) / self.pivots[node];
        }
        x
    }

    /// For each node, cᵀ·L⁻¹·c for the contrast c between it and the mix of nodes that is `zero`.
    pub(crate) fn variances(&self, mut zero: Vec<f64>) -> Vec<f64> {
        self.eliminate(std::slice::from_mut(&mut zero));
        let (nodes, mut variances) = (zero.len(), Vec::new());
        for start in (0..nodes).step_by(PANEL) {
            // A single node's vector stays sparse for long, which its contrast would not.
            let unit = |node| (0..nodes).map(|other| f64::from(other == node)).collect();
            let mut units: Vec<Vec<_>> = (start..nodes.min(start + PANEL)).map(unit).collect();
            self.eliminate(&mut units);
            variances.extend(units.iter().map(|unit| {
                let terms = unit.iter().zip(&zero).zip(&self.pivots);
                terms.map(|((own, zero), pivot)| (own - zero).powi(2) / pivot).sum::<f64>()
            }));
        }
        variances
    }

    fn eliminate(&self, vectors: &mut [Vec<f64>]) {
        for (node, row) in self.rows.iter().enumerate() {
            for b in &mut *vectors {
                let factor = b[node] / self.pivots[node];
                add_multiple(&mut b[node + 1..], factor, row);
            }
        }
    }
}

fn add_multiple(sums: &mut [f64], factor: f64, row: &[f64]) {
    // Most players of a long run never met.
    if factor != 0.0 {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
    }
}
