package tex

import (
	"slices"
	"strings"
	"sync"
)

// symbol returns what a command with no arguments stands for.
func (p *parser) symbol(name string) (atom, bool) {
	switch {
	case letters()[name] != "":
		return atom{markup: p.font.letter(letters()[name])}, true
	case operators()[name] != "":
		return operator(operators()[name]), true
	case sums()[name] != "":
		return atom{markup: token(`mo movablelimits="true"`, sums()[name]), hasLimits: true}, true
	case integrals()[name] != "":
		return atom{markup: token("mo", integrals()[name])}, true
	case spaces()[name] != "":
		return atom{markup: space(spaces()[name])}, true
	case name == " ", name == "\n":
		return atom{markup: space("0.33")}, true
	case name == "mod", name == "bmod":
		return atom{markup: token(`mo lspace="0.28em" rspace="0.28em"`, "mod")}, true
	case slices.Contains(strings.Fields(functions), name):
		return function(name, false), true
	case slices.Contains(strings.Fields(functionsWithLimits), name):
		return function(name, true), true
	}
	return atom{}, false
}

func function(name string, hasLimits bool) atom {
	tag := `mi mathvariant="normal"`
	if hasLimits {
		tag = `mo movablelimits="true" lspace="0" rspace="0"`
	}
	return atom{markup: token(tag, name), hasLimits: hasLimits, isFunction: true}
}

const (
	functions = `sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan tg ctg arctg sh ch th
		log ln lg exp arg deg dim hom ker`
	functionsWithLimits = `lim liminf limsup max min sup inf det gcd Pr argmax argmin`
)

// pairs reads, when it is first needed, a list of names that each have their value after them.
func pairs(list string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		values := map[string]string{}
		for pair := range slices.Chunk(strings.Fields(list), 2) {
			values[pair[0]] = pair[1]
		}
		return values
	})
}

var letters = pairs(`
	alpha α  beta β  gamma γ  delta δ  epsilon ϵ  varepsilon ε  zeta ζ  eta η  theta θ  vartheta ϑ  iota ι  kappa κ
	varkappa ϰ  lambda λ  mu μ  nu ν  xi ξ  omicron ο  pi π  varpi ϖ  rho ρ  varrho ϱ  sigma σ  varsigma ς  tau τ
	upsilon υ  phi ϕ  varphi φ  chi χ  psi ψ  omega ω
	Gamma Γ  Delta Δ  Theta Θ  Lambda Λ  Xi Ξ  Pi Π  Sigma Σ  Upsilon Υ  Phi Φ  Psi Ψ  Omega Ω
	ell ℓ  hbar ℏ  aleph ℵ  Re ℜ  Im ℑ  wp ℘  imath ı  jmath ȷ  infty ∞  partial ∂  nabla ∇  emptyset ∅  varnothing ∅
	top ⊤  bot ⊥  intercal ⊺  prime ′  forall ∀  exists ∃  nexists ∄  neg ¬  lnot ¬  angle ∠  triangle △  square □
	Box □  blacksquare ■  checkmark ✓  dagger †  ddagger ‡  degree °  backslash \  dots …  ldots …  cdots ⋯
	vdots ⋮  ddots ⋱  # #  % %  & &  _ _  $ $`)

var operators = pairs(`
	{ {  } }  lbrace {  rbrace }  lbrack [  rbrack ]  | ‖  Vert ‖  lVert ‖  rVert ‖  vert |  lvert |  rvert |
	langle ⟨  rangle ⟩  lfloor ⌊  rfloor ⌋  lceil ⌈  rceil ⌉
	pm ±  mp ∓  times ×  div ÷  cdot ⋅  ast ∗  star ⋆  circ ∘  bullet ∙  diamond ⋄  oplus ⊕  ominus ⊖  otimes ⊗  odot ⊙
	oslash ⊘  cap ∩  cup ∪  sqcup ⊔  sqcap ⊓  uplus ⊎  setminus ∖  wedge ∧  land ∧  vee ∨  lor ∨  colon :
	lt <  gt >  le ≤  leq ≤  ge ≥  geq ≥  leqslant ⩽  geqslant ⩾  ne ≠  neq ≠  ll ≪  gg ≫  lesssim ≲  gtrsim ≳
	equiv ≡  approx ≈  sim ∼  simeq ≃  cong ≅  asymp ≍  propto ∝  doteq ≐  triangleq ≜  coloneqq ≔
	prec ≺  succ ≻  preceq ⪯  succeq ⪰  in ∈  notin ∉  ni ∋  subset ⊂  supset ⊃  subseteq ⊆  supseteq ⊇  subsetneq ⊊
	mid ∣  nmid ∤  parallel ∥  perp ⟂  vdash ⊢  dashv ⊣  models ⊨  therefore ∴  because ∵
	to →  rightarrow →  gets ←  leftarrow ←  leftrightarrow ↔  Rightarrow ⇒  Leftarrow ⇐  Leftrightarrow ⇔  mapsto ↦
	longrightarrow ⟶  longleftarrow ⟵  longleftrightarrow ⟷  Longrightarrow ⟹  Longleftarrow ⟸  Longleftrightarrow ⟺
	implies ⟹  impliedby ⟸  iff ⟺  longmapsto ⟼  hookrightarrow ↪  rightleftharpoons ⇌  leadsto ⇝
	uparrow ↑  downarrow ↓  Uparrow ⇑  Downarrow ⇓  nearrow ↗  searrow ↘`)

var (
	sums = pairs(`sum ∑  prod ∏  coprod ∐  bigcup ⋃  bigcap ⋂  bigvee ⋁  bigwedge ⋀  bigoplus ⨁  bigotimes ⨂  bigodot ⨀
		bigsqcup ⨆`)
	integrals = pairs(`int ∫  iint ∬  iiint ∭  oint ∮`)
	accents   = pairs(`hat ˆ  widehat ˆ  tilde ˜  widetilde ˜  bar ¯  vec →  overrightarrow →  overleftarrow ←
		dot ˙  ddot ¨  check ˇ  breve ˘  acute ´  mathring ˚`)
	// spaces are in ems. MathML Core has none that is negative.
	spaces = pairs(`, 0.17  : 0.22  > 0.22  ; 0.28  ! 0  enspace 0.5  quad 1  qquad 2`)
)
