// A prompt runs locally only when the whole of it asks to remove or blur a thing. Anything doubtful is not local:
// an honest "no engine" is better than a different edit passed off as the one asked for.

export type LocalIntent = 'remove' | 'blur' | 'pixelate';

const anyOf = (words: string): string =>
  `(?:${words
    .trim()
    .split(/\s*,\s*/)
    .join('|')})`;
const wordsIn = (words: string): RegExp => new RegExp(`\\b${anyOf(words)}\\b`);

const ENGLISH_VERBS: Record<LocalIntent, string> = {
  remove: 'remove, erase, delete, get rid of, take out, take away, paint out, wipe out, rub out, eliminate',
  blur: 'blur out, blur',
  pixelate: 'pixelate, pixellate, pixelize, pixelise',
};
const CHINESE_VERBS: Record<LocalIntent, string> = {
  remove: '[移去删刪擦消清抹]除, [去删刪擦抹拿弄除消]掉, 抹去, 擦去, 移走, 拿走',
  blur: '模糊化, 模糊, [虚虛]化',
  pixelate: '打上?[马馬][赛賽]克, [马馬][赛賽]克, 打[码碼], 像素化',
};

const POLITE = /^(?:(?:please|kindly|just|(?:can|could|would) you|i (?:want|need|would like) (?:you )?to),? )+/;
const POLITE_END = /(?:,? (?:please|thanks|thank you|for me|completely|entirely))+$/;
const CHINESE_POLITE =
  /^(?:[请請]|麻[烦煩]你?|[帮幫][我忙]|可以|能否)+|(?:一下|[处處]理|掉|吧|[吗嗎]|[,，]?(?:[谢謝]){2})+$/g;
/** Says only what `remove` does anyway. */
const FILL_CLAUSE = new RegExp(
  `,? and (?:fill|blend)(?: (?:it|in|the (?:area|gap|hole|space)))*(?: (?:with|into|to match|from))?` +
    `(?: (?:the|its))?(?: (?:surrounding )?background| surroundings)?(?: naturally| seamlessly)?$`,
);

/** A second clause, a condition or a replacement. */
const MORE_THAN_ONE_THING = [
  /[,;:.!?\n，；：。、]/,
  wordsIn(`and, then, but, or, so, while, except, without, instead, keep\\w*, leav\\w+, replac\\w+, add\\w*, put\\w*,
    make, making, turn\\w*, chang\\w+, not, (?<!next |close )to (?!the (?:left|right))\\w+, into, by \\w+ing, only, everything, slightly, less`),
  /[并並再且但换換改加变變成不别別勿]|然[后後]|保留|之外|以外|除了|替代/,
];
/** Removing these means correcting or cutting out what is there, not filling a hole. */
const NOT_A_THING = [
  wordsIn(`(?<!(?:in|from|on) the )(?:background|backdrop|bg), blur\\w*, noise, grain, haze, fog, colou?rs?, tint, cast, red.?eyes?,
    saturation, filter, transparency, vignett\\w+, distortion, pixelation, mosaic, artifacts, make-?up, glasses, sunglasses, beard`),
  /背景(?![里裡裏中上])|模糊|噪[点點声聲]|[杂雜][讯訊]|[颜顏]色$|色彩|[红紅]眼|[马馬][赛賽]克|[滤濾][镜鏡]|[雾霧]|眼[镜鏡]/,
];

export function localIntent(prompt: string): LocalIntent | undefined {
  const text = prompt
    .toLowerCase()
    .replace(/[^\S\n]+/g, ' ')
    .trim();
  if (text.length > 200) return undefined;
  const request = text
    .replace(/[.!?。！？ ]+$/, '')
    .replace(POLITE, '')
    .replace(POLITE_END, '')
    .replace(CHINESE_POLITE, (polite) => (polite.startsWith('掉') ? '掉' : ''));
  return (['remove', 'blur', 'pixelate'] as const).find((intent) => {
    const thing = objectOf(intent === 'remove' ? request.replace(FILL_CLAUSE, '') : request, intent);
    const doubts = intent === 'remove' ? [...MORE_THAN_ONE_THING, ...NOT_A_THING] : MORE_THAN_ONE_THING;
    return thing !== undefined && !doubts.some((doubt) => doubt.test(thing));
  });
}

/** What the request's verb acts on, when that verb is one of the intent's. */
function objectOf(request: string, intent: LocalIntent): string | undefined {
  const [english, chinese] = [anyOf(ENGLISH_VERBS[intent]), anyOf(CHINESE_VERBS[intent])];
  const forms = [`^${english}(?: |$)(.*)$`, `^${chinese}(.*)$`, `^[把将將给給对對](.*?)${chinese}掉?$`];
  return forms.map((form) => new RegExp(form, 's').exec(request)?.[1]).find((thing) => thing !== undefined);
}
