//! The two engines. Revisions and versions within one differ only in their addresses.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// FireRed and LeafGreen.
    Kanto,
    /// Emerald.
    Hoenn,
}

impl Family {
    pub fn pick<T>(self, kanto: T, hoenn: T) -> T {
        match self {
            Self::Kanto => kanto,
            Self::Hoenn => hoenn,
        }
    }
}
