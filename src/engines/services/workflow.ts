import { randomInt } from 'node:crypto';
import { fail } from '../../protocol/errors';
import { workflowSchema, type Workflow } from './service';

const PLACEHOLDER = '{{prompt}}';
type Inputs = Workflow[string]['inputs'];

/** Reads a ComfyUI workflow that the user exported, and checks that it has places for the picture and the prompt. */
export function parseWorkflow(text: string): Workflow {
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch (error) {
    throw fail('invalid_arguments', `The workflow is not valid JSON: ${(error as Error).message}`);
  }
  const { data } = workflowSchema.safeParse(json);
  if (!data)
    throw fail('invalid_arguments', 'The workflow is not in API format. In ComfyUI, save it with Export (API).');
  fillWorkflow(data, '', '');
  return data;
}

/** A copy of the workflow with this picture and this prompt in it, and new seeds so that another try differs. */
export function fillWorkflow(template: Workflow, imageName: string, prompt: string): Workflow {
  const workflow = structuredClone(template);
  const nodes = Object.values(workflow);
  const loaders = nodes.filter((node) => node.class_type === 'LoadImage');
  if (loaders.length !== 1) {
    throw fail('invalid_arguments', `The workflow needs exactly one Load Image node, and has ${loaders.length}.`);
  }
  loaders[0].inputs.image = imageName;

  let marked = false;
  for (const { inputs } of nodes) {
    for (const [name, value] of Object.entries(inputs)) {
      if (/^(noise_)?seed$/.test(name) && typeof value === 'number') inputs[name] = randomInt(2 ** 31);
      if (typeof value !== 'string' || !value.includes(PLACEHOLDER)) continue;
      inputs[name] = value.split(PLACEHOLDER).join(prompt);
      marked = true;
    }
  }
  if (!marked) positiveText(workflow).text = prompt;
  return workflow;
}

/** The inputs of the one text node that feeds the samplers' positive side. */
function positiveText(workflow: Workflow): Inputs {
  const reached = new Set<Inputs>();
  const follow = (link: unknown): void => {
    const inputs = Array.isArray(link) ? workflow[String(link[0])]?.inputs : undefined;
    if (!inputs || reached.has(inputs)) return;
    reached.add(inputs);
    follow(inputs.conditioning);
  };
  for (const { inputs } of Object.values(workflow)) follow(inputs.positive);
  const texts = [...reached].filter(({ text }) => typeof text === 'string');
  if (texts.length === 1) return texts[0];
  throw fail('invalid_arguments', `It is unclear where the prompt goes in the workflow. Write ${PLACEHOLDER} there.`);
}
