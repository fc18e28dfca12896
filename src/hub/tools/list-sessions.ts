import { once } from 'node:events';
import { listEngines } from '../../engines/plan';
import { within } from '../../protocol/abort';
import { attempt, failureOf } from '../../protocol/errors';
import { PROTOCOL_VERSION } from '../../protocol/handshake';
import type { AgentInfo } from '../../protocol/popup';
import { openSession } from '../changes';
import type { Hub } from '../context';
import { checkWritable } from '../revisions';
import type { Session } from '../session';

const OPENING_MS = 30_000;
/** A frozen tab is listed as it last was, after this long. */
const STATE_MS = 1500;

/** The session's entry in the list, why it fails the write check, or nothing if it has just ended. */
async function describe(hub: Hub, session: Session): Promise<object | string | undefined> {
  const state = await attempt(() => session.call('state', {}, STATE_MS));
  if ('value' in state) session.lastState = state.value;
  // The page has another picture or is gone, and the browser's report of that is on its way.
  else if (state.failure.code === 'not_found' && !session.ended.aborted) {
    await within(STATE_MS, once(session.ended, 'abort'), () => undefined);
  }
  const isFrozen = 'failure' in state && session.entry.projectId;
  const opening = (): Promise<string | undefined> => within(OPENING_MS, session.opened, () => undefined);
  let problem = isFrozen ? undefined : await opening();
  // What kept the picture from being stored, such as a full disk, may have passed.
  if (problem && 'value' in state && !session.runningEdit) {
    openSession(hub, session);
    problem = await opening();
  }
  if (session.ended.aborted) return undefined;
  try {
    checkWritable(hub, session);
  } catch (error) {
    return failureOf(error).message;
  }
  const { sessionId, projectId } = session.entry;
  const project = projectId ? hub.store.projects.get(projectId) : undefined;
  const size = session.lastState ?? (project && hub.store.projects.revision(project.fileKey));
  return {
    sessionId,
    projectId: project?.projectId ?? null,
    fileKey: project?.fileKey ?? null,
    title: session.grant.title,
    origin: session.grant.origin,
    width: size?.width ?? null,
    height: size?.height ?? null,
    selection: session.lastState?.owner ?? 'none',
    history: session.lastState?.history ?? 'bridge',
    ...('failure' in state ? { problem: state.failure.message } : !project && problem && { problem }),
    ...(session.runningEdit && { editId: session.runningEdit }),
  };
}

async function nextStep(hub: Hub, agent: AgentInfo): Promise<string> {
  const share = `open the image editor's tab, click the TabBrush icon, and press "Share with ${agent.name}".`;
  if (hub.browsers.count > 0) return `No tab is shared. Ask the user to ${share}`;
  const { otherVersion } = hub.browsers;
  if (otherVersion !== undefined) {
    const older = otherVersion < PROTOCOL_VERSION ? 'extension' : 'program';
    return `The TabBrush extension and program do not match. Ask the user to update the ${older}: the popup says how.`;
  }
  const pair = `enter the pairing code ${await hub.pairing.newCode()} in its popup and press Pair (the code works once, for 10 minutes)`;
  if (hub.pairing.count === 0) {
    return `No browser is paired. Ask the user to install the TabBrush extension ("tabbrush setup" shows how), ${pair}. Then they ${share}`;
  }
  return `No browser is connected. Ask the user to ${share} If TabBrush does not say that it is connected, they ${pair}.`;
}

export async function listSessions(hub: Hub, agent: AgentInfo): Promise<object> {
  await hub.browsers.awaitReturn(hub.sessions.lastBrowsersOf(agent.agentId));
  const described = new Map<Session, object | string | undefined>();
  const unseen = (): Session[] => hub.sessions.ofAgent(agent.agentId).filter((session) => !described.has(session));
  // A second round finds the sessions that took the place of those that ended during the first.
  for (let round = 0; round < 2; round++) {
    await Promise.all(unseen().map(async (session) => described.set(session, await describe(hub, session))));
  }
  const entries = hub.sessions.ofAgent(agent.agentId).map((session) => described.get(session));
  const sessions = entries.filter((entry) => typeof entry === 'object');
  const engines = await listEngines(hub.home);
  if (sessions.length > 0) return { sessions, engines };
  return {
    sessions,
    engines,
    hint: entries.find((entry) => typeof entry === 'string') ?? (await nextStep(hub, agent)),
  };
}
