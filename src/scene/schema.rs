//! The JSON Schema of scenes, generated from their types.

use super::Scene;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

impl Scene {
    /// The JSON Schema with which editors complete and check scenes. It knows keys and types;
    /// most ranges, and rules that span several keys, are checked when a scene is loaded.
    pub fn json_schema() -> String {
        // Draft 7 is the newest that editors support in full.
        let mut schema =
            SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>().to_value();
        tidy(&mut schema);
        schema["properties"]["dimensions"]["enum"] = json!([2, 3]);
        schema["properties"]["dt"]["exclusiveMinimum"] = json!(0);
        for key in ["mass", "radius"] {
            schema["definitions"]["Body"]["properties"][key]["minimum"] = json!(0);
        }
        format!("{schema:#}\n")
    }
}

/// Takes out what only Rust has a use for: examples in descriptions, and its kinds of number.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(keys) => {
            if let Some(Value::String(text)) = keys.get_mut("description") {
                *text = text.split("```").next().unwrap_or_default().trim().replace('\n', " ");
            }
            keys.retain(|key, value| key != "format" || !value.is_string());
            keys.retain(|key, value| key != "default" || !value.is_null());
            keys.values_mut().for_each(tidy);
        }
        _ => {}
    }
}
