use std::hint::black_box;

#[inline(never)]
fn column_sums(n: usize, a: &[f32], sums: &mut [f32]) {
    for j in 0..n {
        let mut sum = 0.0;
        for i in 0..n {
            sum += a[i * n + j];
        }
        sums[j] = sum;
    }
}

fn main() {
    let n = black_box(50);
    let a: Vec<f32> = (0..n * n).map(|i| (i % 7) as f32).collect();
    let (mut c, mut sums) = (vec![0.0; n * n], vec![0.0; n]);
    product::product(n, &a, &a, &mut c);
    column_sums(n, &c, &mut sums);
    let short = std::panic::catch_unwind(|| product::product(n, &a, &a, &mut [0.0; 9]));
    println!("{} {} {}", c[1234], sums[7], short.is_err());
}
