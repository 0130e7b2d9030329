"""Makes programs in which values travel through GADTs, polymorphic variants, and packed and recursive modules."""
from dataclasses import replace

from corners import CornerGenerator
from generate import BASE_TYPES, Form, Scope
from language import ABSTRACT, BOOL, FLOAT, INT, STRING, Part, Program, Type, definitions, of
from operations import Template

DECLARATIONS = """\
type _ ty = Int : int ty | Float : float ty | Text : string ty | Items : 'a ty -> 'a list ty
  | Two_of : 'a ty * 'b ty -> ('a * 'b) ty | Maybe : 'a option ty | Other : 'a ty
type 'r hidden = Hide : 'a * ('a -> 'r) -> 'r hidden
type any = Any : 'a -> any
exception Thrown : 'a * 'a -> exn
module type HIDDEN = sig type a type r val any : a val out : a -> r val order : 'x -> 'x -> int end
module type SEALED = sig module type T module Inner : T module Open (X : T) : HIDDEN end
type judge = { judge : 'x. ('x -> 'x -> int) option * int }
module Rows (X : sig type 'a t = private [> `Leaf of 'a ] end) = struct
  let leaf x : _ X.t = `Leaf x let get other : 'a X.t -> 'a = function `Leaf x -> x | _ -> other end
module Row = Rows (struct type 'a t = [ `Leaf of 'a | `Pair of 'a * 'a t ] end)"""
TAGS = ["`A", "`B", "`Cc", "`d", "`Long_name"]
UNLIKE_TYPES = [INT, FLOAT, STRING, BOOL, of("list", INT), of("option", FLOAT), of("*", INT, INT)]
OBSERVERS = ["compare p q", "Hashtbl.hash p", "Bool.to_int (p = q)", "tally [ p; q; p ]", "deepen 2 p q"]


def witness(type_: Type) -> str:
    if type_.name == "list":
        return f"(Items {witness(type_.arguments[0])})"
    if type_.name == "*" and len(type_.arguments) == 2:
        return "(Two_of ({}, {}))".format(*map(witness, type_.arguments))
    return {"int": "Int", "float": "Float", "string": "Text", "option": "Maybe"}.get(type_.name, "Other")


class HiddenTypeGenerator(CornerGenerator):
    def forms(self) -> list[Form]:
        return super().forms() + [self.refinement, self.opening, self.comparison, self.tags, self.recursive_modules,
                                  self.detour]

    def refinement(self, type_: Type, scope: Scope) -> list[Part]:
        """A function whose cases see its argument at different types."""
        own = self.random.choice([INT, FLOAT, STRING, of("list", FLOAT), of("*", FLOAT, INT), self.data_type(scope)])
        name, value = self.name(), self.name()
        inner = replace(scope, depth=min(scope.depth, 2), may_assign=False).looped(2)
        attribute = self.random.choice(["", "[@inline]", "[@inline never]"])
        parts: list[Part] = [f"let rec {name} : type t. t ty -> t -> t = fun{attribute} w {value} -> match w with"]
        for case, refined in (("Int", INT), ("Float", FLOAT), ("Text", STRING)):
            # Without the annotations, OCaml may find that an outer variable's type has become ambiguous.
            parts += [f" | {case} -> let {value} : {refined} = {value} in (",
                      self.expression(refined, inner.bind((value, refined))), f" : {refined})"]
        parts.append(f" | Other -> note (Hashtbl.hash {value}); {value}"
                     f" | Maybe -> (match {value} with Some x when x <> x -> None | x -> larger x {value})")
        if self.chance(0.5):
            parts.append(f" | Items w -> List.sort compare (List.map ({name} w) (first 2 {value}))"
                         f" | Two_of (p, q) -> let x = {name} p (fst {value}) in (x, {name} q (snd {value}))")
        else:
            parts.append(f" | Items _ -> List.rev {value} | Two_of _ -> note (Hashtbl.hash (snd {value})); {value}")
        known = self.random.choice(["Sys.opaque_identity", "Fun.id"])
        return self.then(parts + self.fill(f" in {name} ({known} {witness(own)}) $", scope, own), own, type_, scope)

    def opening(self, type_: Type, scope: Scope) -> list[Part]:
        """Hides a type, and computes with it as `a`."""
        if type_.mentions("a", "->"):
            return self.tags(type_, scope)
        own = self.data_type(scope)
        if own.mentions("a"):
            own = self.random.choice(BASE_TYPES)
        known = self.random.choice(["Sys.opaque_identity", "Fun.id"])
        heading = self.fill(self.random.choice([
            f"match {known} (Hide ($, $)) with Hide (type a) ((any, out) : a * _) -> ",
            f"let any = $ and out = $ in let open (val {known} (module struct type a = {own} type r = {type_} "
            f"let any = any let out = out let order = compare end : HIDDEN with type r = {type_})) in "
            "note (order any any + order [ 0. ] [ -0. ]); "]), scope, own, of("->", own, type_))
        inner = replace(scope, values=tuple(each for each in scope.values if not each[1].mentions("a")),
                        refs=tuple(each for each in scope.refs if not each[1].mentions("a")))
        outer, self.base_types = self.base_types, BASE_TYPES + [ABSTRACT] * 14
        body = self.expression(ABSTRACT, inner)
        self.base_types = outer
        return [*heading, "let x = ", body, " in note (Hashtbl.hash x); out x"]

    def comparison(self, type_: Type, scope: Scope) -> list[Part]:
        """Of values that hold their own descriptors. Only existential types let two types meet."""
        own, tags = self.data_type(scope), self.random.sample(TAGS, 2)
        unlike = self.random.sample(UNLIKE_TYPES, 2)
        pairs: list[Template] = [
            ("let p = Any $ and q = Any $", own, own), ("let p = Any $ and q = Any $", *unlike),
            ("let p = {0} $ and q = {0} $".format(*tags), own, own),
            ("let p = [ {0} $; {1} ] and q = [ {1} ]".format(*tags), own),
            ("let p = {} $ and q = {} $".format(*tags), own, self.data_type(scope)),
            ("let p, q = try raise (Thrown ($, $)) with Thrown (x, y) -> (Any x, Any y)", own, own)]
        return self.then([*self.fill_one_of(scope, pairs), " in ", self.random.choice(OBSERVERS)], INT, type_, scope)

    def detour(self, type_: Type, scope: Scope) -> list[Part]:
        """Compares two values by way of a form that has to carry their type."""
        own = self.data_type(scope)
        if own.mentions("a"):
            own = self.random.choice(BASE_TYPES)
        nest = "".join(f"{self.random.choice(TAGS)} (" for _ in range(self.random.randint(3, 6)))
        close = ")" * nest.count("(")
        hidden = "(module struct type a = {} type r = int let any = {} let out = Hashtbl.hash let order = compare end)"
        first, second = (hidden.format(own, name) for name in "pq")
        operands = self.fill("let p = $ and q = $ and n = $ land 1 in ", scope, own, own, INT)
        return self.then([*operands, self.random.choice([
            f"let order ({nest}x, y{close}) = compare x y in order ({nest}p, q{close})",
            "let order = function { judge = Some f, 0 }, _ | _, { judge = Some f, _ } -> f p q + f [ q ] [] | _ -> 2 in"
            " order ({ judge = Some compare, n }, { judge = Some (fun x y -> Hashtbl.hash (y, x)), 0 })",
            "compare (Row.get q (if n = 0 then Row.leaf p else `Pair (p, Row.leaf q))) q + Hashtbl.hash (Row.leaf p)",
            f"(match n, ({first} : (module HIDDEN)), ({second} : (module HIDDEN)) with"
            " 0, (module M), _ | _, _, (module M) -> Hashtbl.hash M.any + M.order p q)",
            "let module S = (val Sys.opaque_identity (module struct module type T = HIDDEN"
            f" module Inner = (val ({first} : (module HIDDEN))) module Open (X : T) = X end : SEALED)) in"
            " let module M = S.Open (S.Inner) in Hashtbl.hash M.any + M.order q p"])], INT, type_, scope)

    def tags(self, type_: Type, scope: Scope) -> list[Part]:
        names = self.random.sample(TAGS, 3)
        first, second = [(self.name(), self.data_type(scope)) for _ in range(2)]
        made = self.fill("match apply Fun.id (if $ then {} $ else if $ then {} $ else {}) with".format(*names),
                         scope, BOOL, first[1], BOOL, second[1])
        return [*made, f" {names[0]} {first[0]} -> ", self.expression(type_, scope.bind(first)),
                f" | {names[1]} {second[0]} -> ", self.expression(type_, scope.bind(second)),
                f" | {self.random.choice([names[2], '_'])} -> ", self.expression(type_, scope)]

    def recursive_modules(self, type_: Type, scope: Scope) -> list[Part]:
        own, state = self.data_type(scope), self.name()
        inner = replace(scope.bind((state, own)), may_assign=False).looped(3)
        group = self.name().upper()
        step = f"val step : int -> {own} -> {own} val keep : 'x -> 'x -> 'x"
        parts: list[Part] = [
            f"let module {group} = struct module rec P : sig {step} end = struct let keep = larger "
            f"let step n ({state} : {own}) : {own} = if n <= 0 then {state} else Q.step (n - 1) ",
            self.expression(own, inner),
            f" end and Q : sig {step} {self.random.choice(['', 'val size : int'])} end = struct let size = 1 "
            "let keep x y = P.keep y x let step n x = P.keep x (P.step n x) end end in "]
        return self.then(parts + self.fill(f"{group}.Q.step ($ land 3) $", scope, INT, own), own, type_, scope)


def generate_hidden(seed: int) -> Program:
    return Program(definitions(DECLARATIONS) + HiddenTypeGenerator(seed).program().items)
