//! The way into code that is compiled with a tier's instructions.

/// `enter!(K, kernel, (a, b, c), body)` calls `body` from a function that has the instructions of
/// `kernel`, whose type is `K`.
///
/// `target_feature` cannot be combined with `inline(always)`, so every recursive function passes
/// through here with an `#[inline(always)]` closure. The arguments are passed rather than captured
/// to keep them in registers. It is a macro so that a profile shows the caller's name, as in
/// `scout::avx2`.
macro_rules! enter {
    ($K:ty, $kernel:expr, ($a:expr, $b:expr, $c:expr $(,)?), $body:expr $(,)?) => {{
        #[inline(always)]
        fn typed<A, B, C, R, F: FnOnce(A, B, C) -> R>(a: A, b: B, c: C, body: F) -> (A, B, C, F) {
            (a, b, c, body)
        }
        let _token: $K = $kernel;
        let (a, b, c, body) = typed($a, $b, $c, $body);
        'entered: {
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            {
                #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
                fn avx2<A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
                    body(a, b, c)
                }
                #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
                #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vnni")]
                #[target_feature(enable = "avx512bitalg,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni")]
                fn avx512<A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
                    body(a, b, c)
                }
                use $crate::kernel::{Kernel, Tier};
                if const { matches!(<$K as Kernel>::TIER, Tier::Avx2) } {
                    // SAFETY: `Avx2::detect` found each of these features before it made the token.
                    break 'entered unsafe { avx2(a, b, c, body) };
                }
                if const { matches!(<$K as Kernel>::TIER, Tier::Avx512) } {
                    // SAFETY: likewise `Avx512::detect`.
                    break 'entered unsafe { avx512(a, b, c, body) };
                }
            }
            // A real function, so that recursion has somewhere to stop inlining. NEON needs no more.
            #[inline(never)]
            fn baseline<A, B, C, R>(a: A, b: B, c: C, body: impl FnOnce(A, B, C) -> R) -> R {
                body(a, b, c)
            }
            break 'entered baseline(a, b, c, body);
        }
    }};
}
pub(crate) use enter;
