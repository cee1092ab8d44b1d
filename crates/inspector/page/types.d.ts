// The shapes of what `src/views` makes, and of the page's own state. A time is in game milliseconds.

/** What is being looked at. The address holds all of it. */
interface View {
  person: string | null;
  tab: string;
  /** In a running game, null is the present. */
  time: number | null;
  rumour: number | null;
  /** What "why not?" is asked of, and its arguments. */
  not: string | null;
  with: string | null;
  /** Which part of a tab is shown, and in which order. */
  part: string | null;
  sort: string | null;
  numbers: boolean;
}

/** A report or a running game. */
interface Source {
  isLive: boolean;
  note: string;
  frame(view: View, playedFrom: number | null): Promise<Frame>;
  /** Whether there is a view of this person. */
  has(id: string | null): boolean;
  /** Everyone who can be searched for so far. It calls back as more arrive. */
  directory(onMore: () => void): { people: Listing[]; isWhole: boolean };
  command(request: object): Promise<Frame>;
}

/** The answer to one view. Each tab has its own fields. */
interface Frame {
  error?: string;
  is_busy?: boolean;
  replayed_to?: number;
  stop?: Stop | null;
  status: Status;
  now: number;
  settlement?: number;
  map: TownMap;
  who: Who;
  dots: Dot[];
  doing?: { action: string | null; place: string | null; thought: string | null };
  why?: Reasons;
  /** When `why` or `quote` was noted, if that was before `now`. */
  as_of?: number;
  why_not?: { objections?: Objection[]; error?: string };
  day?: { diary: DiaryEntry[]; samples: Sample[] } | null;
  memory?: MemoryRow[];
  ties?: TieRow[];
  has_more_ties?: boolean;
  rumours?: Rumour[];
  rumour?: number;
  hearers?: Hearer[];
  /** How many people are here, if that is more than are shown. */
  crowd?: number | null;
  quote?: string;
  family?: { forebears: Relative; descendants: Relative; siblings: Relative[] };
  chronicle?: { event: number; time: number; text: string; people: Named[] }[];
  earlier_entries?: number;
  choices?: Choices;
  speed?: Speed;
}

/** What a tab is handed. */
interface App {
  source: Source;
  view: View;
  frame: Frame;
  isPlaying: boolean;
  /** What has been typed or picked, and is not worth a place in the address. */
  scratch: Record<string, string>;
  link(change: Partial<View>): string;
  go(change: Partial<View>): void;
  setTime(time: number | null, stopsAtBreaks?: boolean): void;
  setPlaying(isPlaying: boolean): void;
  act(request: object, done?: string): Promise<void>;
  draw(): void;
}

interface Status { present: number; since: number | null; is_paused: boolean; stop: Stop | null; breaks: Break[] }
interface Stop { text: string; person: string | null; rumour?: number }
type Break = { on: "event"; kind: string | null; person: string | null } | { on: "goal"; person: string; goal: string | null };

interface Named { id: string | null; name: string }
interface Who extends Named { trade: string; age: number | null; settlement: string | null; fate: string | null }
interface Relative extends Who { relation?: string; spouses?: Who[]; branches: Relative[] }
interface Listing { id: string; name: string; trade: string; settlement: string; words: string }
interface Dot extends Named { at: number; to?: number; arrives?: number | null }
interface Place { id: number; name: string; position: Point | null; exits: [place: number, walk: number][] }
interface TownMap { title: string; places: Place[] }
type Point = number[];

type Terms = [name: string, value: number][];
type Standing = "vivid" | "faint" | "misremembered" | "told_wrong" | "planted" | "saw_wrongly" | "out_of_date" | "hearsay" | "given" | "disbelieved";
interface Choice { goal: string; text: string; weight: number; terms: Terms }
interface Objection { about: string; text: string; terms: Terms }
interface Recalled { text: string; source: string; standing: Standing; truth: string | null; is_pinned: boolean }
interface MemoryRow extends Recalled { part: string; subject: number }
interface Reasons {
  note: string | null;
  chosen: Choice | null;
  plan: [task: string, method: string][];
  rivals: Choice[];
  bar: number;
  grounds: Recalled[];
  feelings: { text: string; amount: number }[];
  dealings: string[];
}

interface DiaryEntry { time: number; failed: boolean; goal: string; action: string; reason: string | null; results: string[] }
/** A need has no level while it is being met. */
interface Sample { time: number; needs: [string, number | null][]; moods: Terms }

interface Side { regard: number; kinds: Terms; reasons: string[] }
interface Mistake { believer: string; teller: string | null; kind: string; weight: number; truth: number }
interface TieRow { other: Named; is_dead: boolean; given: Side | null; returned: Side | null; mistakes: Mistake[] }

interface Rumour { id: number; title: string; time: number | null; truth: string[]; known_to: number }
interface Hearer extends Named {
  time: number | null;
  tellers: Named[];
  standing: Standing | null;
  blames: string | null;
  lies: boolean;
  made_it_up: boolean;
}
/** One person in the tree of a rumour. Unless it `isExact`, they knew of it by `time`, and may have heard earlier. */
interface Teller extends Named { time: number | null; isExact: boolean; hearer?: Hearer; branches: Teller[] }

interface Choices {
  content: {
    goals: string[];
    methods: string[];
    exchanges: [key: string, parameters: string[]][];
    events: string[];
    ties: string[];
    emotions: string[];
    vars: { key: string; of: string; words: string[] | null }[];
  };
  needs?: string[];
  people: Named[];
  places: [number, string][];
  things: [number, string][];
}

/** Times here are real, and in microseconds. */
interface Speed { steps: number[]; thoughts: number; backlog: number | null; profiled: number; step: number; phases: Terms; answering: number }

/** A value from each time at which it changed. */
type Timeline<T> = [number, T | null][];
interface ReportData { note: string | null; start: number; focus: string; map: TownMap; people: Who[]; shared: any[] }
interface ReportDay extends Pick<Frame, "chronicle" | "earlier_entries"> {
  lives: (Partial<Frame> & { who: Who; moments: Timeline<Pick<Frame, "doing" | "why">> } & { walks: Timeline<Dot> })[];
  rumours: { about: Rumour; hearers: Timeline<{ hearer: Hearer; quote: string }>[] }[];
}

type Child = Node | string | number | false | null | undefined;
type Children = Child | Children[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => void)>;
