import { Injectable, Module, Scope, UseGuards, createParamDecorator, Inject } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { Agent, ToolContext, ToolRegistry, createFunctionTool, extractTools, tool } from '../index.js';
import { scriptedModel } from '../testing/index.js';
import { ADA, BOB, Roles, RolesGuard, boot, obedientModel } from './fixtures/harness.js';
import { InjectAgent, ToolwrightModule, getAgentToken, getModelToken } from './index.js';

@Injectable()
class Rates {
  euro = 2;
}

@Injectable()
class MoneyTools {
  constructor(private readonly rates: Rates) {}

  @tool('Convert.', { readOnly: true })
  convert(amount: number) {
    return amount * this.rates.euro;
  }

  @tool('Who asks.', { readOnly: true })
  whoAmI(ctx: ToolContext) {
    return ctx.context;
  }
}

@Injectable()
class VaultTools {
  @tool('Open the vault.')
  @UseGuards(RolesGuard)
  @Roles('admin')
  open() {
    return 'opened';
  }
}

@Module({})
class Host {}

const money = { imports: [ToolwrightModule.forFeature({ name: 'money', tools: [MoneyTools] })] };
const providers = [Rates, MoneyTools];
const ask = async (agent: any, text: string, user?: object) =>
  (await agent.run(text, user && { request: { user } })).output;

describe('declaring agents', () => {
  test('an injected agent calls the provider that the container built', async () => {
    @Injectable()
    class Desk {
      constructor(@InjectAgent('money') readonly agent: Agent) {}
    }
    const { app } = await boot({ ...money, providers: [...providers, Desk] });
    app.get(Rates).euro = 3;
    expect(app.get(Desk).agent).toBeInstanceOf(Agent);
    expect(await ask(app.get(Desk).agent, 'convert {"amount":5}')).toBe('15');
  });

  test('an agent works in a testing module that was only compiled', async () => {
    const imports = [ToolwrightModule.forRoot({ model: obedientModel() }), ...money.imports];
    const module = await Test.createTestingModule({ imports, providers }).compile();
    expect(await ask(module.get(getAgentToken('money')), 'convert {"amount":5}')).toBe('10');
  });

  test('asynchronous options come from other providers, and an agent overrides the defaults', async () => {
    @Module({ providers: [{ provide: 'TURNS', useValue: 4 }], exports: ['TURNS'] })
    class Config {}
    const from = { imports: [Config], inject: ['TURNS'] };
    const root = ToolwrightModule.forRootAsync({
      ...from,
      useFactory: async (turns) => ({ model: obedientModel(), maxIterations: turns, maxDepth: 2 }),
    });
    const feature = ToolwrightModule.forFeatureAsync({
      ...from,
      name: 'a',
      useFactory: (turns) => ({ maxDepth: turns }),
    });
    const { service } = await boot({ imports: [feature] }, { root });
    expect(service.agent('a').config).toMatchObject({ maxIterations: 4, maxDepth: 4, maskErrors: true });
  });

  test("an agent's guardrails and plugins add to the application's", async () => {
    const checks = (name) => ({ plugins: [{ name }], guardrails: { input: [(text) => text !== name] } });
    const root = ToolwrightModule.forRoot({ model: obedientModel(), ...checks('all') });
    const { service } = await boot(
      { imports: [ToolwrightModule.forFeature({ name: 'a', ...checks('own') })] },
      { root },
    );
    expect(service.agent('a').config.plugins).toEqual([{ name: 'all' }, { name: 'own' }]);
    for (const text of ['all', 'own'])
      await expect(service.agent('a').run(text)).rejects.toMatchObject({ code: 'input_blocked' });
  });

  test('a misspelt kind of guardrail stops the application from starting', async () => {
    const agent = ToolwrightModule.forFeature({ name: 'a', guardrails: { toolCalls: [() => false] } as any });
    await expect(boot({ imports: [agent] })).rejects.toThrow('not toolCalls');
  });

  test('the context is the user, or what the root option makes, or what the run is given', async () => {
    const plain = (await boot({ ...money, providers })).service.agent('money');
    expect(JSON.parse(await ask(plain, 'whoAmI', ADA))).toEqual({ user: ADA });
    const root = ToolwrightModule.forRoot({ model: obedientModel(), context: (request: any) => request.user.id });
    const agent = (await boot({ ...money, providers }, { root })).service.agent('money');
    expect(await ask(agent, 'whoAmI', ADA)).toBe('ada');
    expect((await agent.run('whoAmI', { request: { user: ADA }, context: 'own' })).output).toBe('own');
  });

  test('a module shares its agents by exporting ToolwrightModule, and a toolset may inject its own agent', async () => {
    @Injectable()
    class SelfTools {
      constructor(@InjectAgent('self') private readonly agent: Agent) {}

      @tool('Say my name.')
      myName() {
        return this.agent.name;
      }
    }
    @Module({
      imports: [ToolwrightModule.forFeature({ name: 'self', tools: [SelfTools] })],
      exports: [ToolwrightModule],
    })
    class Agents {}
    const { service } = await boot({ imports: [Agents], providers: [SelfTools] });
    expect(await ask(service.agent('self'), 'myName')).toBe('self');
  });

  test('a toolset can be named by token, prefixed and narrowed', async () => {
    const tools = [{ toolset: 'ALIAS', prefix: 'fx', filter: ({ name }: any) => name === 'convert' }];
    const { service } = await boot({
      imports: [ToolwrightModule.forFeature({ name: 'a', tools })],
      providers: [Rates, { provide: 'FX', useClass: MoneyTools }, { provide: 'ALIAS', useExisting: 'FX' }],
    });
    expect(service.agent('a').tools.tools.map(({ name }) => name)).toEqual(['fx_convert']);
    expect(await ask(service.agent('a'), 'fx_convert {"amount":1}')).toBe('2');
  });

  test('of two modules that provide a toolset, an agent takes its own', async () => {
    const moduleFor = (name: string, euro: number) => ({
      module: Host,
      imports: [ToolwrightModule.forFeature({ name, tools: [MoneyTools] })],
      providers: [MoneyTools, { provide: Rates, useValue: { euro } }],
    });
    const { service } = await boot({ imports: [moduleFor('a', 7), moduleFor('b', 9)] });
    expect(await Promise.all(service.agents.map((agent) => ask(agent, 'convert {"amount":1}')))).toEqual(['7', '9']);
    expect(() => service.tools(MoneyTools)).toThrow(expect.objectContaining({ code: 'ambiguous_toolset' }));
  });

  test('the caller follows a handoff, and an agent used as a tool', async () => {
    const delegating = scriptedModel(({ messages }) =>
      messages.length > 1
        ? String(messages.at(-1)!.content)
        : { toolCalls: [{ name: 'vault', args: { input: 'open' } }] },
    );
    const { service } = await boot({
      providers: [VaultTools],
      imports: [
        ToolwrightModule.forFeature([
          { name: 'front', handoffs: ['back'] },
          { name: 'back', tools: [VaultTools], model: scriptedModel([{ toolCalls: [{ name: 'open' }] }, 'Done']) },
        ]),
        ToolwrightModule.forFeatureAsync({
          name: 'boss',
          imports: [ToolwrightModule.forFeature({ name: 'vault', tools: [VaultTools] })],
          inject: [getAgentToken('vault')],
          useFactory: (vault: Agent) => ({ model: delegating, tools: [vault.asTool()] }),
        }),
      ],
    });
    const { messages } = await service.agent('front').run('transfer_to_back', { request: { user: ADA } });
    expect(messages.at(-2)).toMatchObject({ name: 'open', content: 'opened' });
    expect(await ask(service.agent('boss'), 'Go', ADA)).toBe('opened');
    expect(await ask(service.agent('boss'), 'Go', BOB)).toMatch('not allowed');
    expect(service.agent('boss').tools.get('vault')?.readOnly).toBe(false);
  });

  test('a registry from elsewhere keeps its guards, and its changes are followed', async () => {
    const registry = new ToolRegistry(extractTools(new VaultTools()));
    const { service } = await boot({ imports: [ToolwrightModule.forFeature({ name: 'a', tools: [registry] })] });
    expect(await ask(service.agent('a'), 'open', BOB)).toMatch('not allowed');
    expect(await ask(service.agent('a'), 'open', ADA)).toBe('opened');
    registry.replace([createFunctionTool((text: string) => text, { name: 'echo', description: 'Echo.' })]);
    expect(await ask(service.agent('a'), 'echo {"input":"hi"}')).toBe('hi');
  });

  test('agents and toolsets are listed', async () => {
    const { service } = await boot({
      ...money,
      providers: [...providers, { provide: 'V', useFactory: () => new VaultTools() }],
    });
    expect(service.agents.map(({ name }) => name)).toEqual(['money']);
    expect(service.toolsets.map(({ toolset }) => toolset)).toEqual([MoneyTools, VaultTools]);
    expect(service.tools().tools.map(({ name }) => name)).toEqual(['convert', 'whoAmI', 'open']);
    expect((await service.tools().call('open', {}, service.callOptions({ user: BOB }))).text).toMatch('not allowed');
  });
});

describe('overriding in tests', () => {
  test('the default model, or one agent’s', async () => {
    const imports = [ToolwrightModule.forFeature([{ name: 'a' }, { name: 'b', model: 'a-real-model' }])];
    const override = (builder: any) =>
      builder
        .overrideProvider(getModelToken())
        .useValue(scriptedModel(['A']))
        .overrideProvider(getModelToken('b'))
        .useValue(scriptedModel(['B']));
    const { service } = await boot(
      { imports },
      { root: ToolwrightModule.forRoot({ model: 'a-real-model' }), override },
    );
    expect(await Promise.all(service.agents.map((agent) => ask(agent, 'Hi')))).toEqual(['A', 'B']);
  });

  test('a toolset, a guard, and a whole agent', async () => {
    const override = (builder: any) =>
      builder
        .overrideProvider(VaultTools)
        .useValue({ open: () => 'mocked' })
        .overrideGuard(RolesGuard)
        .useValue({ canActivate: () => true })
        .overrideProvider(getAgentToken('money'))
        .useValue({ name: 'fake' });
    const { call, service } = await boot({ ...money, providers: [...providers, VaultTools] }, { override });
    expect((await call(VaultTools, 'open', {}, { user: BOB })).text).toBe('mocked');
    expect(service.agent('money').name).toBe('fake');
  });
});

describe('failing at boot', () => {
  const CurrentUser = createParamDecorator((_, context) => context.switchToHttp().getRequest().user);

  @Injectable({ scope: Scope.REQUEST })
  class BadName {
    @tool('Bad.', { name: 'not legal' })
    bad() {}
  }
  @Injectable({ scope: Scope.TRANSIENT })
  class BadType {
    @tool('Bad.')
    bad(callback: () => void) {
      callback();
    }
  }
  @Injectable()
  class Forgeable {
    @tool('Bad.')
    bad(@CurrentUser() user: string) {
      return user;
    }
  }
  @Injectable()
  class NeedyGuard {
    constructor(@Inject('ABSENT') readonly absent: unknown) {}
  }
  class Guarded {
    @tool('Guarded.')
    @UseGuards(NeedyGuard)
    act() {}
  }
  @Injectable()
  class Heir extends Guarded {
    override act() {}
  }
  class StricterVault extends VaultTools {}
  const agent = (options: object, name = 'a') => ToolwrightModule.forFeature({ name, ...options });
  const scoped = {
    module: Host,
    providers: [{ provide: 'S', useFactory: () => 1, scope: Scope.REQUEST }],
    exports: ['S'],
  };

  test.each([
    ['illegal_tool_name', 'BadName.bad', { providers: [BadName] }],
    ['unknown_parameter_type', 'BadType.bad(callback)', { providers: [BadType] }],
    ['request_parameter', 'Forgeable.bad: parameter 1', { providers: [Forgeable] }],
    ['unresolved_enhancer', 'Heir.act uses NeedyGuard', { providers: [Heir] }],
    [
      'toolset_mismatch',
      'made a StricterVault',
      { providers: [{ provide: VaultTools, useFactory: () => new StricterVault() }] },
    ],
    ['unknown_toolset', 'MoneyTools is not a provider', { imports: [agent({ tools: [MoneyTools] })] }],
    ['no_tools', 'Rates has no tools', { imports: [agent({ tools: [Rates] })], providers: [Rates] }],
    ['not_a_tool', 'tools[0] is undefined', { imports: [agent({ tools: [undefined] })] }],
    [
      'duplicate_tool_name',
      '"open"',
      { imports: [agent({ tools: [VaultTools, VaultTools] })], providers: [VaultTools] },
    ],
    ['duplicate_agent_name', '"a"', { imports: [agent({}), agent({})] }],
    ['unknown_agent', 'Did you mean "billing"', { imports: [agent({ handoffs: ['biling'] }), agent({}, 'billing')] }],
    [
      'scoped_agent',
      '"a"',
      {
        imports: [
          ToolwrightModule.forFeatureAsync({ name: 'a', imports: [scoped], inject: ['S'], useFactory: () => ({}) }),
        ],
      },
    ],
  ])('%s', async (code, message, metadata) => {
    await expect(boot(metadata)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  });

  test('an agent with no model', async () => {
    await expect(boot({ imports: [agent({})] }, { root: ToolwrightModule.forRoot() })).rejects.toThrow(
      'give it a model',
    );
  });
});
