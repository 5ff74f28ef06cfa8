#include "front/inspector.h"

#include <string.h>

#define HTML "text/html; charset=utf-8"

#if SYN_WITH_INSPECTOR
#include "embedded/syn_icon_svg.h"
#include "embedded/syn_index_html.h"
#include "embedded/syn_inspector_css.h"
#include "embedded/syn_inspector_js.h"
#include "embedded/syn_script_compiler_js.h"
#include "embedded/syn_syntity_wasm.h"

static const syn_inspector_file files[] = {
    {"/", HTML, syn_index_html, &syn_index_html_length},
    {"/inspector.js", "text/javascript; charset=utf-8", syn_inspector_js, &syn_inspector_js_length},
    {"/inspector.css", "text/css; charset=utf-8", syn_inspector_css, &syn_inspector_css_length},
    {"/script-compiler.js", "text/javascript; charset=utf-8", syn_script_compiler_js,
     &syn_script_compiler_js_length},
    {"/icon.svg", "image/svg+xml", syn_icon_svg, &syn_icon_svg_length},
    {"/syntity.wasm", "application/wasm", syn_syntity_wasm, &syn_syntity_wasm_length},
};
#else
#include "embedded/syn_absent_html.h"

static const syn_inspector_file files[] = {{"/", HTML, syn_absent_html, &syn_absent_html_length}};
#endif

const syn_inspector_file *syn_inspector_find(const char *path) {
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        if (strcmp(path, files[index].path) == 0) {
            return &files[index];
        }
    }
    return NULL;
}
