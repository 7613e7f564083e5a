//! Safe Rust behind a struct, and with iterators in place of indices.
use std::hint::black_box;
use std::ops::{Index, IndexMut};
use std::time::Instant;

struct Grid {
    rows: usize,
    columns: usize,
    cells: Vec<f64>,
}

impl Grid {
    fn new(rows: usize, columns: usize, step: usize) -> Grid {
        Grid { rows, columns, cells: (0..rows * columns).map(|i| (i * step % 251) as f64 / 97.0).collect() }
    }
}

impl Index<(usize, usize)> for Grid {
    type Output = f64;
    fn index(&self, (r, c): (usize, usize)) -> &f64 {
        &self.cells[r * self.columns + c]
    }
}

impl IndexMut<(usize, usize)> for Grid {
    fn index_mut(&mut self, (r, c): (usize, usize)) -> &mut f64 {
        &mut self.cells[r * self.columns + c]
    }
}

#[inline(never)]
fn gram(a: &Grid, out: &mut Grid) {
    for i in 0..a.columns {
        for j in 0..a.columns {
            for k in 0..a.rows {
                out[(i, j)] += a[(k, i)] * a[(k, j)];
            }
        }
    }
}

#[inline(never)]
fn column_peaks(a: &Grid, peaks: &mut [f64]) {
    for c in 0..a.columns {
        let mut peak = 0.0;
        for r in 0..a.rows {
            if a[(r, c)] > peak {
                peak = a[(r, c)];
            }
        }
        peaks[c] = peak;
    }
}

#[inline(never)]
fn windows(signal: &[f64], weights: &[f64], out: &mut [f64]) {
    for (y, window) in out.iter_mut().zip(signal.windows(weights.len())) {
        *y = window.iter().zip(weights).map(|(x, w)| x * w).sum();
    }
}

#[inline(never)]
fn rows_times_vector(a: &Grid, x: &[f64], y: &mut [f64]) {
    for (y, row) in y.iter_mut().zip(a.cells.chunks_exact(a.columns)) {
        *y = row.iter().zip(x).fold(0.0, |sum, (a, x)| sum + a * x);
    }
}

fn timed(name: &str, result: &mut Grid, mut work: impl FnMut(&mut Grid)) {
    let start = Instant::now();
    work(result);
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let hash = result.cells.iter().fold(0u64, |hash, x| (hash ^ x.to_bits()).wrapping_mul(0x100000001b3));
    println!("{name} {milliseconds:.3} {hash:016x}");
}

fn main() {
    let (n, m, repeats) = black_box(if cfg!(small) { (37, 43, 1) } else { (371, 433, 50) });
    let (a, mut out) = (Grid::new(m, n, 7), Grid::new(n, n, 11));
    let taps = &a.cells[..black_box(31)];
    timed("rust-gram", &mut out, |out| gram(&a, out));
    timed("rust-column-peaks", &mut out, |out| (0..6 * repeats).for_each(|_| column_peaks(black_box(&a), &mut out.cells)));
    timed("rust-windows", &mut out, |out| (0..repeats).step_by(2).for_each(|_| windows(black_box(&a.cells), taps, &mut out.cells)));
    timed("rust-rows", &mut out, |out| (0..8 * repeats).for_each(|_| rows_times_vector(black_box(&a), &a.cells, &mut out.cells)));
}
