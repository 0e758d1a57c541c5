// The entry point of C++'s function cases. The linker's --wrap puts it in place of main.
#include <cstdlib>
#include <cxxabi.h>
#include <new>
#include <string>
#include <typeinfo>

#include "runtests_wire.h"

static void fail(const char *tag, const char *detail) {
    const char *mangled = abi::__cxa_current_exception_type()->name();
    char *name = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    runtests_fail(tag, name ? name : mangled, detail);
    std::free(name);
}

extern "C" int __wrap_main() {
    try {
        runtests_serve();
    } catch (const std::bad_alloc &error) {
        fail("memory", error.what());
    } catch (const std::exception &error) {
        fail("raised", error.what());
    } catch (const std::string &text) {
        fail("raised", text.c_str());
    } catch (const char *text) {
        fail("raised", text ? text : "");
    } catch (...) {
        fail("raised", "");
    }
    return 0;
}
