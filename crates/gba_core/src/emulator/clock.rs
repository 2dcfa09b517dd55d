//! The time at which an imported game left off. A game that finds its clock set back stops its
//! berries and daily events until the clock has caught up.

/// Seconds since 1970, in no time zone.
pub type Time = i64;
pub const DAY: Time = 86_400;
pub const YEAR_2000: Time = 946_684_800;
const DAYS_IN_MONTH: [Time; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/// What the clock chip gives: year, month, day, weekday, hour, minute and second, in BCD.
pub fn from_reading(reading: [u8; 7]) -> Option<Time> {
    let number = |index: usize, mask: u8, limit: Time| {
        let (tens, units) = ((reading[index] & mask) >> 4, reading[index] & 0xF);
        Some(Time::from(tens * 10 + units)).filter(|&number| units < 10 && number <= limit)
    };
    let (year, month, day) = (number(0, 0xFF, 99)?, number(1, 0xFF, 12)?, number(2, 0xFF, 31)?);
    // A real chip marks the afternoon in the hour's top bits.
    let (hour, minute, second) = (number(4, 0x3F, 23)?, number(5, 0xFF, 59)?, number(6, 0xFF, 59)?);
    let months_past = DAYS_IN_MONTH.get(..usize::try_from(month - 1).ok()?)?;
    let leap_days = (year + if month > 2 { 4 } else { 3 }) / 4;
    let days = 365 * year + leap_days + months_past.iter().sum::<Time>() + day - 1;
    (day > 0).then_some(YEAR_2000 + days * DAY + (hour * 60 + minute) * 60 + second)
}

#[cfg(test)]
mod tests {
    use super::from_reading;

    #[test]
    fn readings_are_calendar_dates() {
        assert_eq!(from_reading([0x00, 0x01, 0x01, 6, 0x10, 0x00, 0x00]), Some(946_720_800));
        assert_eq!(from_reading([0x24, 0x02, 0x29, 4, 0x23, 0x59, 0x59]), Some(1_709_251_199));
        assert_eq!(from_reading([0x24, 0x03, 0x01, 5, 0x00, 0x00, 0x00]), Some(1_709_251_200));
        assert_eq!(from_reading([0x25, 0x01, 0x01, 3, 0x92, 0x00, 0x00]), Some(1_735_732_800));
        for never in [[0; 7], [0xFF; 7], [0x25, 0x13, 1, 0, 0, 0, 0], [0x2A, 1, 1, 0, 0, 0, 0]] {
            assert_eq!(from_reading(never), None);
        }
    }
}
