/// What is left of 1 after so many `half_lives`, which are 0 or more: `2^-half_lives`, to a part in a million.
///
/// It is plain arithmetic, and so the same on every platform. Unlike a call to `libm`, it can be inlined, and
/// dropped where its result is not used.
#[inline]
pub fn halved(half_lives: f32) -> f32 {
    // The series for `2^-x`, whose terms are `(-ln 2)^n / n!`.
    const TERMS: [f32; 7] = {
        let (mut terms, mut n) = ([1.0; 7], 1);
        while n < terms.len() {
            terms[n] = -terms[n - 1] * std::f32::consts::LN_2 / n as f32;
            n += 1;
        }
        terms
    };
    let whole = (half_lives + 0.5) as u32;
    if whole > 125 {
        return 0.0;
    }
    let rest = half_lives - whole as f32;
    TERMS.iter().rfold(0.0, |sum, term| sum * rest + term) * f32::from_bits((127 - whole) << 23)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_exact_at_whole_half_lives_and_close_between() {
        assert_eq!(
            [0.0, 1.0, 10.0, 200.0, f32::INFINITY].map(halved),
            [1.0, 0.5, 1.0 / 1_024.0, 0.0, 0.0]
        );
        for half_lives in (0..100_000).map(|step| step as f32 / 997.0) {
            let exact = libm::exp2(-f64::from(half_lives));
            assert!((f64::from(halved(half_lives)) / exact - 1.0).abs() < 1e-6, "{half_lives}");
        }
    }
}
