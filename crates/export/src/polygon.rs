//! Turns a Polygon package's statement into one in ICPC's LaTeX.

use tumble_statement::latex_text;

/// Polygon's names for some languages, with their codes.
const LANGUAGES: &str = "english:en russian:ru ukrainian:uk chinese:zh spanish:es portuguese:pt french:fr german:de italian:it \
    polish:pl czech:cs slovak:sk romanian:ro hungarian:hu bulgarian:bg serbian:sr croatian:hr turkish:tr arabic:ar persian:fa \
    hebrew:he hindi:hi bengali:bn japanese:ja korean:ko vietnamese:vi indonesian:id thai:th kazakh:kk uzbek:uz georgian:ka \
    armenian:hy azerbaijani:az belarusian:be lithuanian:lt latvian:lv estonian:et finnish:fi swedish:sv dutch:nl greek:el";

/// Polygon's commands, with what replaces each.
const COMMANDS: [(&str, &str); 13] = [
    ("InputFile", r"\section*{Input}"),
    ("OutputFile", r"\section*{Output}"),
    ("Interaction", r"\section*{Interaction}"),
    ("Scoring", r"\section*{Scoring}"),
    ("Constraints", r"\section*{Constraints}"),
    ("Note", r"\section*{Note}"),
    ("Notes", r"\section*{Notes}"),
    ("Explanation", r"\section*{Explanation}"),
    ("Example", ""),
    ("Examples", ""),
    ("t", r"\texttt"),
    ("lt", "<"),
    ("gt", ">"),
];

pub fn language_code(name: &str) -> Option<&'static str> {
    LANGUAGES
        .split_whitespace()
        .find_map(|pair| pair.strip_prefix(name)?.strip_prefix(':'))
}

/// Returns `None` if the text does not have Polygon's frame.
pub fn statement(text: &str, title: &str) -> Option<String> {
    let (_, framed) = text.split_once(r"\begin{problem}")?;
    // The first line has the title and the limits, which the judge prints itself.
    let (body, _) = framed.split_once('\n')?.1.rsplit_once(r"\end{problem}")?;
    let mut pieces = body.split(r"\begin{example}");
    let mut body = pieces.next()?.to_owned();
    body.extend(pieces.map(|piece| {
        piece
            .split_once(r"\end{example}")
            .map_or("", |parts| parts.1)
    }));

    let mut converted = format!("\\problemname{{{}}}\n", latex_text(title));
    let mut rest = &body[..];
    while let Some((before, after)) = rest.split_once('\\') {
        let letters = after
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(after.len());
        let (name, after) =
            after.split_at(letters.max(after.chars().next().map_or(0, char::len_utf8)));
        converted += before;
        match COMMANDS.iter().find(|command| command.0 == name) {
            Some((_, replacement)) => converted += replacement,
            None => converted.extend(["\\", name]),
        }
        rest = after;
        let options = after.strip_prefix('[').and_then(|one| one.split_once(']'));
        if let Some((options, after)) = options.filter(|_| name == "includegraphics") {
            converted += &format!("[{}]", without_bounding_box(options));
            rest = after;
        }
    }
    Some(format!("{}\n", (converted + rest).trim_end()))
}

/// Polygon's LaTeX must be told an image's size, and the LuaLaTeX of ICPC's tools refuses to be.
fn without_bounding_box(options: &str) -> String {
    let is_kept = |option: &&str| {
        let key = option.split('=').next().unwrap_or_default().trim();
        !["natwidth", "natheight", "bb"].contains(&key)
    };
    Vec::from_iter(options.split(',').filter(is_kept)).join(",")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_frame_and_the_samples_go_and_other_commands_stay() {
        let text = "\\begin{problem}{A}{in}{out}{1 s}{2 MB}\n\\t{a} $1 \\times 2$\\\\t\n\\InputFile\nx\n\\Examples\n\\begin{example}\n\\exmpfile{a}{b}\n\\end{example}\n\\Note é\\\n\\end{problem}";
        let wanted = "\\problemname{A \\& B}\n\\texttt{a} $1 \\times 2$\\\\t\n\\section*{Input}\nx\n\n\n\\section*{Note} é\\\n";
        assert_eq!(super::statement(text, "A & B").unwrap(), wanted);
    }

    #[test]
    fn an_image_loses_its_bounding_box() {
        let text = "\\begin{problem}\n\\includegraphics[natwidth=3,width=8cm, bb = 0 0 3 3]{a.png}\\end{problem}";
        let wanted = "\\problemname{A}\n\\includegraphics[width=8cm]{a.png}\n";
        assert_eq!(super::statement(text, "A").unwrap(), wanted);
    }
}
