// Loads a submission's CommonJS and ES modules into a realm, keeping hold of their top-level names.
'use strict';

const { existsSync, readFileSync, statSync } = require('fs');
const { createRequire } = require('module');
const path = require('path');
const { pathToFileURL } = require('url');
const vm = require('vm');

const WRAPPER = ['exports', 'require', 'module', '__filename', '__dirname'];
const SCOPE = '__runtests_scope';

/** The errors that mean a file does not compile, as opposed to those that running it throws. */
const compileErrors = new WeakSet();

/** An expression for a list of functions, each of which reads one of `names` where it stands. */
function scopeOf(names) {
  return `[${names.map((name) => `() => ${name}`).join()}]`;
}

function isVariable(name) {
  try {
    vm.compileFunction(`'use strict'; async () => { let ${name}; }`);
    return /^[\p{ID_Continue}$]+$/u.test(name);
  } catch {
    return false;
  }
}

class Loader {
  /** `declared` gives, by absolute path, the top-level names to keep hold of. */
  constructor(realm, declared) {
    this.realm = realm;
    this.declared = declared;
    this.units = new Map();
    this.cache = Object.create(null);
    this.main = undefined;
  }

  /** The file, compiled but perhaps not yet run. */
  unit(file) {
    if (!this.units.has(file)) this.units.set(file, this.compile(file));
    return this.units.get(file);
  }

  /** Whether the file is an ES module. One that does not compile fails when it is used. */
  isModule(file) {
    try {
      return Boolean(this.unit(file).esm);
    } catch {
      return false;
    }
  }

  compile(file) {
    const source = readFileSync(file, 'utf8');
    const names = (this.declared.get(file) ?? []).filter(isVariable);
    const { context } = this.realm;
    const importModuleDynamically = async (specifier) => {
      const module = await this.link(specifier, file);
      return this.evaluate(module).then(() => module);
    };
    const script = (epilogue) => {
      const options = { filename: file, parsingContext: context, importModuleDynamically };
      return vm.compileFunction(source + epilogue, WRAPPER, options);
    };
    const esModule = (epilogue) => {
      const initializeImportMeta = (meta) => this.describe(meta, file);
      const options = { identifier: file, context, initializeImportMeta, importModuleDynamically };
      return new vm.SourceTextModule(source + epilogue, options);
    };
    const asScript = () => ({ body: script('') && script(`\n;return ${scopeOf(names)}`) });
    const asModule = () => {
      const plain = esModule('');
      return { esm: names.length ? esModule(`\n;export const ${SCOPE} = ${scopeOf(names)}`) : plain };
    };
    const errors = [];
    for (const read of { '.mjs': [asModule], '.cjs': [asScript] }[path.extname(file)] ?? [asScript, asModule]) {
      try {
        return { file, names, readers: [], ...read() };
      } catch (error) {
        errors.push(error);
      }
    }
    throw this.compileError(/^\s*(import|export)\b/m.test(source) ? errors.at(-1) : errors[0]);
  }

  compileError(error) {
    compileErrors.add(error);
    try {
      // Node adds the file and line to an ES module's error only as the error leaves a script.
      vm.runInNewContext('throw error', { error });
    } catch {
      // It is the same error.
    }
    return error;
  }

  describe(meta, file) {
    meta.url = pathToFileURL(file).href;
    meta.filename = file;
    meta.dirname = path.dirname(file);
    meta.main = file === this.main;
  }

  /** The source file that `specifier` means, unless it is something for Node to load. */
  own(specifier, from) {
    if (!/^\.{0,2}\//.test(specifier)) return undefined;
    const base = path.resolve(path.dirname(from), specifier);
    const file = [base, `${base}.js`, `${base}/index.js`].find((file) => existsSync(file) && statSync(file).isFile());
    return /\.(json|node)$/.test(file) ? undefined : file;
  }

  /** Node's own `require` for a file. What it loads outlasts a context. */
  native(from) {
    this.realm.reachOut();
    return createRequire(from);
  }

  requireFor(from) {
    const { adopt, global } = this.realm;
    const require = adopt((specifier) => {
      const file = this.own(specifier, from);
      return file ? this.require(file) : this.native(from)(specifier);
    });
    require.resolve = adopt((specifier) => this.native(from).resolve(specifier));
    require.main = this.cache[this.main] ?? new global.Object();
    require.cache = this.cache;
    return require;
  }

  /** Runs a CommonJS file once and gives its exports. An ES module must have been loaded already. */
  require(file) {
    const unit = this.unit(file);
    if (unit.esm) {
      if (unit.esm.status === 'evaluated') return unit.esm.namespace;
      return this.native(file)(file);
    }
    if (this.cache[file]) return this.cache[file].exports;
    const { global } = this.realm;
    const exports = new global.Object();
    const parent = file === this.main ? null : new global.Object();
    const module = Object.assign(new global.Object(), { exports, id: file, filename: file, parent });
    this.cache[file] = module;
    try {
      const readers = unit.body.call(exports, exports, this.requireFor(file), module, file, path.dirname(file));
      // A top-level `return` gets in before the list.
      if (Array.isArray(readers)) unit.readers = readers;
    } catch (error) {
      delete this.cache[file];
      throw error;
    }
    // A file that exports nothing offers its top-level names.
    if (module.exports === exports && Object.keys(exports).length === 0) {
      for (const name of unit.names) {
        if (this.binding(unit, name) !== undefined) exports[name] = this.binding(unit, name);
      }
    }
    return module.exports;
  }

  /** What `name` holds at the top level of a loaded file. */
  binding(unit, name) {
    try {
      const readers = unit.esm ? unit.esm.namespace[SCOPE] : unit.readers;
      return readers[unit.names.indexOf(name)]();
    } catch {
      return undefined;
    }
  }

  /** The module that an `import` means. */
  async link(specifier, from) {
    const file = this.own(specifier, from);
    if (file && this.unit(file).esm) return this.unit(file).esm;
    let exports;
    if (file || specifier.endsWith('.json')) {
      const value = file ? this.require(file) : this.native(from)(specifier);
      exports = { ...value, default: value };
    } else {
      const found = this.native(from).resolve(specifier);
      exports = await import(path.isAbsolute(found) ? pathToFileURL(found).href : found);
    }
    const fill = () => Object.keys(exports).forEach((name) => module.setExport(name, exports[name]));
    const module = new vm.SyntheticModule(Object.keys(exports), fill, { context: this.realm.context });
    return module;
  }

  async evaluate(module) {
    if (module.status === 'unlinked') {
      await module
        .link((specifier, from) => this.link(specifier, from.identifier))
        .catch((error) => {
          throw /does not provide an export/.test(error?.message) ? this.compileError(error) : error;
        });
    }
    await module.evaluate();
  }

  /** Runs a file of either kind. Its exports come in a box, since they may have a `then`. */
  async load(file) {
    const { esm } = this.unit(file);
    if (esm) await this.evaluate(esm);
    return { exports: this.require(file) };
  }

  /** Makes each file's top-level names globals, which load the file when first used. */
  shareNames() {
    const { global, adopt } = this.realm;
    for (const [file, names] of this.declared) {
      for (const name of names.filter((name) => !(name in global))) {
        const settle = (value) => {
          Object.defineProperty(global, name, { value, writable: true, configurable: true });
          return value;
        };
        let reading = false;
        const read = () => {
          // The file's own reader lands here if the name is not at its top level after all.
          if (reading) return undefined;
          reading = true;
          try {
            this.require(file);
            return this.binding(this.unit(file), name);
          } finally {
            reading = false;
          }
        };
        Object.defineProperty(global, name, { get: adopt(read), set: adopt(settle), configurable: true });
      }
    }
  }
}

module.exports = { Loader, compileErrors };
