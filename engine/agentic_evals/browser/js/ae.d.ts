// What the scripts in this folder share, for the type checker.

/** Any element. Scripts tell its kind by a selector, which the type checker cannot follow. */
type PageElement = HTMLElement &
  Partial<
    Pick<
      HTMLInputElement,
      | "autocomplete"
      | "checked"
      | "disabled"
      | "form"
      | "labels"
      | "maxLength"
      | "name"
      | "placeholder"
      | "readOnly"
      | "type"
      | "value"
    > &
      Pick<HTMLAnchorElement, "hash" | "href"> &
      Pick<HTMLImageElement, "currentSrc" | "naturalHeight" | "naturalWidth"> &
      Pick<HTMLVideoElement, "autoplay" | "duration" | "loop" | "muted" | "videoWidth" | "volume"> &
      Pick<HTMLDialogElement, "close"> &
      Pick<HTMLLabelElement, "control"> &
      Pick<HTMLMetaElement, "content"> &
      Pick<HTMLScriptElement, "src"> &
      Pick<HTMLIFrameElement, "contentDocument">
  >;
type Edges = { left: number; top: number; right: number; bottom: number };
type Axis = "X" | "Y";
type Moment = { shown: Map<PageElement, string>; live: Map<PageElement, string> };
type Changes = Record<"appeared" | "vanished" | "reworded", PageElement[]> & {
  isAnnounced: boolean;
};

interface Shared {
  // core.js
  CONTROL: string;
  DEV_TOOLS: string;
  FIELD: string;
  PART: number;
  boxOf(box: { x: number; y: number; width: number; height: number }): number[];
  disguise(text: string): string;
  holds(outer: Element, inner: Element): boolean;
  lineage(element: Element): Iterable<PageElement>;
  linesOf(element: Element): DOMRect[];
  ownText(element: Element): string;
  pause(milliseconds: number): Promise<unknown>;
  read<Name extends keyof Element>(element: Element, name: Name): Element[Name];
  rectsOf(node: Node): DOMRect[];
  textNodes(element: Element): Text[];
  tidy(text: string, limit: number): string;
  walk(root: ParentNode): Iterable<PageElement>;

  // From model/words/phrases.toml
  phrases: Record<string, RegExp>;

  // panes.js
  clippersOf(element: Element): PageElement[];
  clips(element: Element, style?: CSSStyleDeclaration): boolean;
  mayScroll(style: CSSStyleDeclaration, axis?: Axis): boolean;
  scrolls(element: Element, axis: Axis): boolean;

  // visibility.js
  backdrop(): Element | null;
  canHoldFocus(element: Element): boolean;
  common(first: Edges, second: Edges): Edges;
  fillsWindow(element: Element): boolean;
  hasBox(element: Element): boolean;
  hasHand(element: Element): boolean;
  isInWindow(element: Element): boolean;
  isRendered(element: Element): boolean;
  isShown(element: Element): boolean;
  isVisible(element: Element): boolean;
  partInSight(element: Element): Edges | null;
  shownNow(): Map<PageElement, string>;
  takesTab(element: Element): boolean;

  // colours.js
  alphaOf(colour: string): number;
  hasDarkCanvas(): boolean;
  inkOf(element: Element): string;
  onScreen(element: Element, colour?: string): string | null;
  textColours(numbers: number[]): (string | null)[][];

  // names.js
  hasControlNamed(pattern: RegExp): boolean;
  lacksNames(): boolean;
  wordsOn(element: Element): string;
  labelOf(element: Element): string;
  semanticsOf(element: Element): { role: string; name: string };

  // settle.js
  animationsAtLoad: Animation[];
  calm(milliseconds: number): Promise<void>;
  finishAnimations(roots?: (Document | ShadowRoot)[]): void;
  finishEndingAnimations(): void;
  frames(count: number): Promise<unknown>;
  hideValues(): void;
  hurry(): Promise<void>;
  isBehindWall(): boolean;
  isNewlyCovered(): boolean;
  loadingIndicators(): number[];
  standStill(milliseconds: number): Promise<void>;
  isIdle(milliseconds: number): Promise<boolean>;
  painted(): Promise<unknown>;
  restedAt: number;
  restyle(css: string): () => void;
  roots(): (Document | ShadowRoot)[];
  showsLoading(element: Element): boolean;
  triedToLeave: string | undefined;
  whatIsOpen(): {
    open: { url: string; silentFor: number | null }[];
    reading: string[];
    observesScrolling: boolean;
  };

  // scrolling.js
  held: Set<PageElement>;
  scrolledAt: number | undefined;

  // walls.js
  has(selector: string): boolean;

  // elements.js
  element(number: number): PageElement;
  extent(): object;
  isMasked(element: Element): boolean;
  number(element: Element, position?: number): number;
  parts: PageElement[];
  reveal(number: number): number[];
  scrollBack(): void;
  widePanes(): number[][];

  // dialogs.js
  noteDialogs(): void;
  openedDialog(): PageElement | undefined;

  // themes.js
  keepPalette(): void;
  newTheme(): string | null;
  unpaintCanvas(): void;

  // guard.js
  active(): PageElement | null;
  blur(): void;
  changesEver: number;
  focus(number: number): boolean;
  hasFocus(number: number): boolean;
  takeEffects(
    milliseconds?: number,
    endsEarly?: boolean,
  ): Promise<{ departures: string[]; changes: number; destinations: string[] }>;

  // listeners.js
  listensFor(target: EventTarget, types: RegExp): boolean;
  isInKeyedBox(element: PageElement): boolean;

  // changes.js
  boxNow(number: number): number[];
  goTo(number: number): Promise<boolean>;
  hasFocusMovedSinceMark(): boolean;
  mark(): void;
  moment(): Moment;
  outermost(elements: PageElement[]): PageElement[];
  pointOn(element: Element): number[] | null;
  settled(milliseconds: number): Promise<void>;
  since(before: Moment): Changes;
  sinceMark(): Changes;
  textOf(element: Element): string;

  // keyboard.js
  scene(number: number): string;
  stop(milliseconds: number): Promise<object>;

  // mask.js
  unmask(): void;

  /** Any other function is for Python to call by name, and cannot be called from a script. */
  [entryPoint: string]: unknown;
}

declare var ae: Shared;
declare const axe: any;
declare function getEventListeners(target: EventTarget): Record<string, unknown[]>;

/** Our two worlds talk through events with these names. */
interface WindowEventMap {
  [name: `agentic-evals:${string}`]: CustomEvent;
}

// Where the standard types are wider than what Chromium gives us.
interface ParentNode {
  querySelector(selectors: string): PageElement | null;
  querySelectorAll(selectors: string): NodeListOf<PageElement>;
}
interface Node {
  getRootNode(): Document | ShadowRoot;
}
interface AnimationEffect extends Pick<KeyframeEffect, "getKeyframes" | "pseudoElement"> {
  target: PageElement | null;
  getComputedTiming(): Record<"activeDuration" | "delay" | "duration" | "endTime", number>;
}
