use syn::parse_quote;

use crate::contracts::Contracts;
use crate::{declare, model};

const MODULE: &str = r##"
Way = Literal[
    "north",  # a comment (
    "south-east",
]
MARKS = {"#": "solid", '"': "grass ("}


class Point(Model):
    """A tile.

    z: not a field
    """

    x: int

    def doubled(self) -> int:
        twice: int = 2 * self.x
        return twice


class Sign(Point):
    words: ClassVar[str] = "read"
    first_line: str | None = Field(
        default=None, max_length=3
    )
    ways: list[Way]


class Go(_Action):
    kind: Literal["go_on"] = "go_on"
    move: Annotated[Name, Field(min_length=1, max_length=3)] | None = None


Action = (
    Go
)
"##;

fn fault(fields: &str) -> Option<String> {
    let item = format!("#[serde(rename_all = \"camelCase\")] struct Sign {{ {fields} }}");
    let checked = model::check(&Contracts::read(&[MODULE]), &syn::parse_str(&item).unwrap());
    checked.err().map(|error| error.to_string())
}

#[test]
fn a_struct_may_store_its_model_as_it_likes() {
    let fields = "#[serde(flatten)] at: Point, first_line: &'static str, ways: Vec<Way>";
    assert_eq!(fault(fields), None);
    assert_eq!(fault(&format!("{fields}, #[serde(skip)] own: u8")), None);
}

#[test]
fn a_field_on_one_side_only_is_refused() {
    assert_eq!(fault("x: u8, ways: Vec<Way>").unwrap(), "Sign.first_line is missing here");
    let extra = fault("x: u8, first_line: String, ways: Vec<Way>, y: u8").unwrap();
    assert!(extra.starts_with("the model Sign has no y"), "{extra}");
}

#[test]
fn a_field_of_another_type_is_refused() {
    for (fields, told) in [
        ("x: Option<u8>", "x: int"),
        ("x: String", "x: int"),
        ("first_line: u8", "first_line: str | None"),
        ("ways: Way", "ways: list[Way]"),
    ] {
        assert_eq!(fault(fields).unwrap(), format!("the model Sign has {told}"));
    }
}

#[test]
fn a_key_in_snake_case_is_refused() {
    let item = parse_quote! { struct Sign { first_line: String } };
    let error = model::check(&Contracts::read(&[MODULE]), &item).unwrap_err();
    assert!(error.to_string().contains("camelCase"));
}

#[test]
fn enums_get_their_variants_from_the_contracts() {
    let (contracts, item) = (Contracts::read(&[MODULE]), parse_quote! { enum Filled {} });
    let bare = |tokens: proc_macro2::TokenStream| tokens.to_string().replace(' ', "");
    let words = bare(declare::words(&contracts, &parse_quote!(Way), &item).unwrap());
    assert!(words.contains(r#"North,#[serde(rename="south-east")]SouthEast}"#), "{words}");
    let actions = bare(declare::actions(&contracts, &item).unwrap());
    assert!(actions.contains(r#"[serde(rename="go_on")]Go{r#move:Option<Name>}"#), "{actions}");
}
