//! A tire's numbers, under the names that `.tir` files give them.

use lanes::Real;

/// Declares the numbers that a file gives, in groups that share a default.
macro_rules! coefficients {
    ($($default:literal: $($name:ident)*;)*) => {
        /// A tire's numbers in SI units, for one tire or for one in each lane.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Coefficients<T = f64> {
            $($(
                #[doc = concat!("A file's `", stringify!($name), "`, or else ", stringify!($default), ".")]
                pub $name: T,
            )*)*
            /// 1 for the equations of version 6, and 0 for those of version 5.
            pub is_version_6: T,
            /// 1 if the two forces together are held within the friction ellipse, and else 0.
            pub has_friction_ellipse: T,
        }

        impl Default for Coefficients {
            fn default() -> Self {
                Self { $($($name: $default,)*)* is_version_6: 1.0, has_friction_ellipse: 0.0 }
            }
        }

        impl Coefficients {
            /// The number that a file gives under this name, which is in lower case.
            pub(crate) fn named(&mut self, name: &str) -> Option<&mut f64> {
                match name {
                    $($(stringify!($name) => Some(&mut self.$name),)*)*
                    _ => None,
                }
            }
        }

        impl<T: Real> Coefficients<T> {
            /// A tire in each lane. `like` is any number of the same type.
            pub fn in_lanes(like: T, tires: &[&Coefficients]) -> Self {
                Self {
                    $($($name: gather(like, tires, |tire| tire.$name),)*)*
                    is_version_6: gather(like, tires, |tire| tire.is_version_6),
                    has_friction_ellipse: gather(like, tires, |tire| tire.has_friction_ellipse),
                }
            }
        }
    };
}

/// One coefficient of each tire. Inlined for each of the many coefficients, it would be slow to compile.
#[inline(never)]
fn gather<T: Real>(like: T, tires: &[&Coefficients], of: fn(&Coefficients) -> f64) -> T {
    like.with_lanes(|lane| of(tires[lane]))
}

coefficients! {
    // The size, the load, the pressure and the carcass.
    0.0: unloaded_radius fnomin nompres inflpres vertical_stiffness vertical_damping pfz1
        lateral_stiffness pcfy1 pcfy2 pcfy3
        pty1 pty2;
    16.7: longvl;
    // The ranges of the fit.
    0.0: fzmin presmin;
    1e9: fzmax presmax;
    -1.5: kpumin alpmin;
    1.5: kpumax alpmax;
    -0.26: cammin;
    0.26: cammax;
    // The scale factors.
    1.0: lfzo lcx lmux lex lkx lhx lvx lgax lcy lmuy ley lky lhy lvy lgay lkyc ltr lres lgaz lkzc
        lxal lyka lvyka ls lsgal lmx lvmx lmy;
    // The longitudinal force.
    0.0: pcx1 pdx1 pdx2 pdx3 pex1 pex2 pex3 pex4 pkx1 pkx2 pkx3 phx1 phx2 pvx1 pvx2
        ppx1 ppx2 ppx3 ppx4 rbx1 rbx2 rbx3 rcx1 rex1 rex2 rhx1;
    // The lateral force.
    0.0: pcy1 pdy1 pdy2 pdy3 pey1 pey2 pey3 pey4 pey5 pky1 pky2 pky3 pky5 pky6 pky7
        phy1 phy2 phy3 pvy1 pvy2 pvy3 pvy4 ppy1 ppy2 ppy3 ppy4 ppy5
        rby1 rby2 rby3 rby4 rcy1 rey1 rey2 rhy1 rhy2 rvy1 rvy2 rvy3 rvy4 rvy5 rvy6;
    2.0: pky4;
    // The overturning moment and the rolling resistance.
    0.0: qsx1 qsx2 qsx3 qsx4 qsx5 qsx6 qsx7 qsx8 qsx9 qsx10 qsx11 qsx12 qsx13 qsx14 ppmx1
        qsy1 qsy2 qsy3 qsy4 qsy5 qsy6 qsy8;
    1.0: qsy7;
    // The aligning moment.
    0.0: qbz1 qbz2 qbz3 qbz4 qbz5 qbz9 qbz10 qcz1 qdz1 qdz2 qdz3 qdz4 qdz6 qdz7 qdz8 qdz9 qdz10
        qdz11 qez1 qez2 qez3 qez4 qez5 qhz1 qhz2 qhz3 qhz4 ppz1 ppz2 ssz1 ssz2 ssz3 ssz4;
}

impl Coefficients {
    /// Whether the slip angle reduces the longitudinal force, and whether the slip ratio reduces the lateral one.
    pub(crate) fn has_combined_slip(&self) -> [bool; 2] {
        [self.rbx1 * self.rcx1 != 0.0, self.rby1 * self.rcy1 != 0.0]
    }

    /// Gives a tire whichever half of the combined-slip data it lacks.
    ///
    /// With `b` and `a` as each pure curve's stiffness over its peak, the weight on Fx becomes
    /// `√((1 + b²κ²) / (1 + b²κ² + a²α²))`, and that on Fy likewise. On curves that rise as
    /// `bκ / √(1 + b²κ²)`, this points the force against the slip and keeps it within the friction
    /// ellipse. Real curves rise a little sooner, so the ellipse is enforced too.
    pub fn with_combined_slip(mut self) -> Self {
        let along = (self.pkx1 * self.lkx / (self.pdx1 * self.lmux)).abs();
        let stiffness = self.pky1 * self.lky * (self.pky4 * self.pky2.recip().atan()).sin();
        let across = (stiffness / (self.pdy1 * self.lmuy)).abs();
        let [has_longitudinal, has_lateral] = self.has_combined_slip();
        if !has_longitudinal {
            (self.rbx1, self.rbx2, self.rcx1, self.has_friction_ellipse) =
                (across, along, 1.0, 1.0);
        }
        if !has_lateral {
            (self.rby1, self.rby2, self.rcy1, self.has_friction_ellipse) =
                (along, across, 1.0, 1.0);
        }
        self
    }
}
