Object.defineProperty(String.prototype, Symbol.iterator, {value: function () { var text = String(this), at = 0, walk = {}; walk.next = function () { if (at >= text.length) return {value: undefined, done: true}; var value = text.substr(at, text.codePointAt(at) > 0xffff ? 2 : 1); at += value.length; return {value: value, done: false}; }; walk[Symbol.iterator] = function () { return walk; }; return walk; }, writable: true, configurable: true});
function _slicedToArray(r, e) { return _iterableToArrayLimit(r, e) || _unsupportedIterableToArray(r, e) || _nonIterableRest(); }
function _nonIterableRest() { throw new TypeError("Invalid attempt to destructure non-iterable instance.\nIn order to be iterable, non-array objects must have a [Symbol.iterator]() method."); }
function _unsupportedIterableToArray(r, a) { if (r) { if ("string" == typeof r) return _arrayLikeToArray(r, a); var t = {}.toString.call(r).slice(8, -1); return "Object" === t && r.constructor && (t = r.constructor.name), "Map" === t || "Set" === t ? Array.from(r) : "Arguments" === t || /^(?:Ui|I)nt(?:8|16|32)(?:Clamped)?Array$/.test(t) ? _arrayLikeToArray(r, a) : void 0; } }
function _arrayLikeToArray(r, a) { (null == a || a > r.length) && (a = r.length); for (var e = 0, n = Array(a); e < a; e++) n[e] = r[e]; return n; }
function _iterableToArrayLimit(r, l) { var t = null == r ? null : "undefined" != typeof Symbol && r[Symbol.iterator] || r["@@iterator"]; if (Array.isArray(r) && (null == t || t === ("undefined" != typeof Symbol && [][Symbol.iterator]) || t === []["@@iterator"])) return r; if (null != t) { var e, n, i, a, o = [], u = !0, f = !1; try { if (i = (t = t.call(r)).next, 0 === l) { if (Object(t) !== t) return; u = !1; } else for (; !(u = (e = i.call(t)).done) && (o.push(e.value), o.length !== l); u = !0); } catch (r) { f = !0, n = r; } finally { try { if (!u && null != (a = t.return) && (a = a.call(t), Object(a) !== a)) return; } finally { if (f) throw n; } } return o; } }
(function () {
  var Log = globalThis.CSP.Log;
  var CSP_default = globalThis.CSP;
  var _ThisEntity$getCompon = ThisEntity.getComponents(808),
    _ThisEntity$getCompon2 = _slicedToArray(_ThisEntity$getCompon, 1),
    sampler = _ThisEntity$getCompon2[0];
  ThisEntity.claimScriptOwnership();
  ThisEntity.subscribeToMessage("knock", function (message, params) {
    sampler.count += JSON.parse(params).times;
    Log("heard a ".concat(message));
  });
  ThisEntity.subscribeToMessage("kick", function () {
    throw new Error("ouch");
  });
})();
//# syntityLines=10:3,11:3,12:3,13:5,14:6,15:7,16:8,17:9,18:10,19:11,20:12 door.ts
