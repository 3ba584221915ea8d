//! Linear systems in the Laplacian of a connected graph, which is the Hessian of a pool's ratings.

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
    /// Takes each edge as its two nodes, the lower first, and its weight.
    pub(crate) fn new(nodes: usize, edges: impl Iterator<Item = ([usize; 2], f64)>) -> Self {
        let mut rows: Vec<_> = (1..nodes).map(|next| vec![0.0; nodes - next]).collect();
        for ([low, high], weight) in edges {
            rows[low][high - low - 1] += weight;
        }
        let mut pivots = Vec::new();
        let mut rest = &mut rows[..];
        while let Some((row, later_rows)) = rest.split_first_mut() {
            let pivot: f64 = row.iter().sum();
            for (step, later) in later_rows.iter_mut().enumerate() {
                add_multiple(later, row[step] / pivot, &row[step + 1..]);
            }
            pivots.push(pivot);
            rest = later_rows;
        }
        Self { rows, pivots }
    }

    /// The x with L·x = `b` and a last element of 0.
    pub(crate) fn solve(&self, b: Vec<f64>) -> Vec<f64> {
        let mut x = self.eliminated(b);
        x[self.rows.len()] = 0.0;
        for (node, row) in self.rows.iter().enumerate().rev() {
            let pull: f64 = row.iter().zip(&x[node + 1..]).map(|(weight, x)| weight * x).sum();
            x[node] = (x[node] + pull) / self.pivots[node];
        }
        x
    }

    /// cᵀ·L⁻¹·c, for a `contrast` c that sums to 0.
    pub(crate) fn variance(&self, contrast: Vec<f64>) -> f64 {
        self.eliminated(contrast).iter().zip(&self.pivots).map(|(c, pivot)| c * c / pivot).sum()
    }

    fn eliminated(&self, mut b: Vec<f64>) -> Vec<f64> {
        for (node, row) in self.rows.iter().enumerate() {
            let factor = b[node] / self.pivots[node];
            add_multiple(&mut b[node + 1..], factor, row);
        }
        b
    }
}

fn add_multiple(sums: &mut [f64], factor: f64, row: &[f64]) {
    // Most players of a long run never met.
    if factor != 0.0 {
        sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
    }
}
