//! Windows writes names and spreadsheets in the code page of its language and does not say which that is.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, IBM866, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

const CP437_UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»\
    ░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// Korean is also valid GBK, so only the frequent syllables give it away.
const COMMON_HANGUL: &str = "가간강개거건검결경계고공과관광구국권규그근글금기길김나남내노는니다답대더데도동두드들라람래레력로록료류르름리린림마면명모목문미민바박반배백번범법변보본봉부분비빈사상새서석선설섭성세소손솔송수숙순스습승시식신실심아안양어언업에여연열영예오와완요용우욱운울원위유윤율은을의이익인일임입자작장재전정제조종주준중지진차찬창채철최출코태터테트파폴프하학한해험혁현형혜호홍화환황회효후훈희";

/// Enough names or lines to tell an encoding by.
const SAMPLE: usize = 500;

/// How text is read that is not UTF-8. None is CP437.
pub struct CodePage(Option<&'static Encoding>);

impl CodePage {
    /// In a zip, alphabets come in the code pages of DOS.
    pub fn of_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        Self::guess(names, [Some(IBM866), None])
    }

    /// A file's text, whether it was saved as UTF-8 or by an older Windows program.
    pub fn read(text: &[u8]) -> String {
        let lines = || text.split_inclusive(|byte| *byte == b'\n');
        let page = Self::guess(lines(), [WINDOWS_1251, WINDOWS_1252].map(Some));
        lines().map(|line| page.decode(line)).collect()
    }

    /// The Latin alphabet comes second.
    fn guess<'a>(
        texts: impl Iterator<Item = &'a [u8]>,
        alphabets: [Option<&'static Encoding>; 2],
    ) -> Self {
        let legacy = texts.filter(|text| str::from_utf8(text).is_err());
        let sample = legacy.take(SAMPLE).collect::<Vec<_>>().join(&b'/');
        let candidates = [BIG5, EUC_KR, SHIFT_JIS, GBK].map(Some);
        (candidates.into_iter().chain(alphabets).map(Self))
            .filter_map(|page| Some((page.likeness(&sample)?, page)))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(Self(None), |best| best.1)
    }

    fn is_latin(&self) -> bool {
        self.0.is_none_or(|encoding| encoding == WINDOWS_1252)
    }

    pub fn decode(&self, name: &[u8]) -> String {
        let utf8 = str::from_utf8(name).ok().map(str::to_owned);
        (utf8.or_else(|| self.decode_legacy(name))).unwrap_or_else(|| from_cp437(name))
    }

    fn decode_legacy(&self, name: &[u8]) -> Option<String> {
        let Some(encoding) = self.0 else {
            return Some(from_cp437(name));
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(name)?;
        Some(text.into_owned())
    }

    /// How much like real names these read, from 0 to 1; None if they cannot be read.
    fn likeness(&self, sample: &[u8]) -> Option<f64> {
        let text: Vec<char> = self.decode_legacy(sample)?.chars().collect();
        let is_latin = |at: usize| text.get(at).is_some_and(char::is_ascii_alphabetic);
        let foreign = (0..text.len()).filter(|at| !text[*at].is_ascii());
        let scores: Vec<f64> = foreign
            .map(|at| {
                let touches_latin = is_latin(at.wrapping_sub(1)) || is_latin(at + 1);
                let is_at_home = touches_latin == self.is_latin();
                self.commonness(text[at]) * if is_at_home { 1.0 } else { 0.6 }
            })
            .collect();
        Some(scores.iter().sum::<f64>() / scores.len().max(1) as f64)
    }

    /// Each of these code pages keeps its everyday characters in a range of their own.
    fn commonness(&self, character: char) -> f64 {
        let Some(encoding) = self.0.filter(|_| !self.is_latin()) else {
            return if matches!(character, 'À'..='ÿ') {
                0.7
            } else {
                0.0
            };
        };
        let text = character.to_string();
        match (encoding.name(), &encoding.encode(&text).0[..]) {
            ("EUC-KR", _) if COMMON_HANGUL.contains(character) => 1.0,
            ("EUC-KR", [0xB0..=0xC8, 0xA1..=0xFE]) => 0.5,
            ("GBK", [0xB0..=0xD7, 0xA1..=0xFE]) => 0.8,
            ("GBK", [0xA1 | 0xA3 | 0xD8..=0xF7, 0xA1..=0xFE]) => 0.6,
            ("Shift_JIS", [0x82 | 0x83, _]) => 0.9,
            ("Shift_JIS", [0x88..=0x98, _]) => 0.75,
            ("Shift_JIS", [0x81, _]) => 0.4,
            ("Big5", [0xA4..=0xC6, _]) => 0.74,
            ("IBM866" | "windows-1251", _) if matches!(character, 'А'..='я' | 'ё') => 0.72,
            _ => 0.05,
        }
    }
}

fn from_cp437(name: &[u8]) -> String {
    let character = |byte: &u8| match byte.checked_sub(0x80) {
        Some(place) => CP437_UPPER_HALF.chars().nth(place.into()),
        None => Some(char::from(*byte)),
    };
    name.iter().filter_map(character).collect()
}
