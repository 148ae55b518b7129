//! Moves the JavaScript that crates bring along into the glue, since each file is a trip through the service worker.

/// Turns a module into plain statements, unless it imports or exports in a way that is not known here.
fn statements(module: &str) -> Option<String> {
    let exports = [("export{", "void{"), ("export class ", "class "), ("export function ", "function ")];
    let code = exports.iter().fold(module.to_owned(), |code, (export, plain)| code.replace(export, plain));
    ["export", "import", " as "].iter().all(|word| !code.contains(word)).then_some(code)
}

/// Puts a module, in a scope of its own, in the place of the line that imports it. Any other stays imported.
pub fn inline(script: &mut String, path: &str, module: &str) {
    let ending = format!(" from './{path}';");
    let names = script.lines().find_map(|line| line.strip_prefix("import ")?.strip_suffix(&ending));
    if let (Some(names), Some(code)) = (names.filter(|names| !names.contains(" as ")), statements(module)) {
        let scoped = format!("const {names} = (() => {{\n{code}\n;return {names};\n}})();");
        *script = script.replacen(&format!("import {names}{ending}"), &scoped, 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inlined(script: &str, module: &str) -> String {
        let mut script = script.to_owned();
        inline(&mut script, "a.js", module);
        script
    }

    #[test]
    fn a_module_takes_the_place_of_its_import() {
        assert_eq!(
            inlined("import { A } from './a.js';\nnew A();", "var b;export{b};export class A {}"),
            "const { A } = (() => {\nvar b;void{b};class A {}\n;return { A };\n})();\nnew A();"
        );
    }

    #[test]
    fn other_forms_stay_imported() {
        for (script, module) in [
            ("import { A } from './a.js';", "export const A = 1;"),
            ("import { A } from './a.js';", "var b;export{b as A};"),
            ("import { A } from './a.js';", "import './b.js';export class A {}"),
            ("import * as all from './a.js';", "export class A {}"),
        ] {
            assert_eq!(inlined(script, module), script);
        }
    }
}
