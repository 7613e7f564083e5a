//! Loop nests in safe Rust, where every index is checked.
use std::hint::black_box;
use std::time::Instant;

#[inline(never)]
fn matmul(n: usize, m: usize, p: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    for i in 0..n {
        for j in 0..p {
            let mut sum = 0.0;
            for k in 0..m {
                sum += a[i * m + k] * b[k * p + j];
            }
            c[i * p + j] = sum;
        }
    }
}

#[inline(never)]
fn laplace(width: usize, height: usize, from: &[f32], to: &mut [f32]) {
    for y in 1..height - 1 {
        for x in 1..width - 1 {
            let at = y * width + x;
            to[at] = from[at - 1] + from[at + 1] + from[at - width] + from[at + width] - 4.0 * from[at];
        }
    }
}

#[inline(never)]
fn axpy(scale: f32, x: &[f32], y: &mut [f32]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y += scale * x;
    }
}

fn timed(name: &str, result: &mut [f32], mut work: impl FnMut(&mut [f32])) {
    let start = Instant::now();
    work(result);
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let hash = result.iter().fold(0u64, |hash, x| (hash ^ x.to_bits() as u64).wrapping_mul(0x100000001b3));
    println!("{name} {milliseconds:.3} {hash:016x}");
}

fn main() {
    let (n, m) = black_box(if cfg!(small) { (109, 153) } else { (530, 610) });
    let filled = |step: usize| (0..m * m).map(|i| (i * step % 251) as f32 / 97.0).collect::<Vec<_>>();
    let (a, b, mut c) = (filled(7), filled(11), filled(13));
    timed("rust-matmul", &mut c, |c| matmul(n, m, n + 40, &a, &b, c));
    timed("rust-laplace", &mut c, |c| (0..100).for_each(|_| laplace(m, n, black_box(&a), c)));
    timed("rust-axpy", &mut c, |c| (0..8000).for_each(|_| axpy(0.5, black_box(&b[..20011]), c)));
}
