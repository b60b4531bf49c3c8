package io.lnet.reload;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.LambdaMetafactory;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.weaving.WeavingHook;
import org.osgi.framework.hooks.weaving.WovenClass;
import org.slf4j.LoggerFactory;

/**
 * Lets an LND's lambdas be linked before its takeover. The JVM links each at its first use, in about 0.3 ms, and offers no
 * way to do so earlier. So as a class loads, the making of each lambda moves into a static method, which can be called at will.
 */
final class LambdaLinker implements WeavingHook {
    private static final String PREFIX = "lambdaFactory$";
    private static final ClassDesc METAFACTORY = ClassDesc.of(LambdaMetafactory.class.getName());

    private final Bundle bundle;

    LambdaLinker(Bundle bundle) {
        this.bundle = bundle;
    }

    @Override
    public void weave(WovenClass woven) {
        // The framework never again calls a hook that throws. An unreadable class fails later by itself.
        if (woven.getBundleWiring().getBundle().equals(bundle)) {
            try {
                woven.setBytes(
                        withFactories(woven.getBytes(), woven.getBundleWiring().getClassLoader()));
            } catch (IllegalArgumentException e) {
                LoggerFactory.getLogger(LambdaLinker.class).debug("{} loads as it is", woven.getClassName(), e);
            }
        }
    }

    /** Makes each of the class's lambdas once, of zeros and nulls. That runs none of its code. */
    static void link(Class<?> woven) throws ReflectiveOperationException {
        for (Method factory : woven.getDeclaredMethods()) {
            if (factory.getName().startsWith(PREFIX)) {
                factory.setAccessible(true);
                factory.invoke(
                        null,
                        Stream.of(factory.getParameterTypes())
                                .map(type -> Array.get(Array.newInstance(type, 1), 0))
                                .toArray());
            }
        }
    }

    static byte[] withFactories(byte[] bytes, ClassLoader loader) {
        ClassFile format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.defaultResolver().orElse(ClassHierarchyResolver.ofResourceParsing(loader))));
        ClassModel model = format.parse(bytes);
        boolean isInterface = model.flags().has(AccessFlag.INTERFACE);
        List<InvokeDynamicInstruction> moved = new ArrayList<>();
        ClassTransform moving = ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof InvokeDynamicInstruction call
                    && call.bootstrapMethod().owner().equals(METAFACTORY)) {
                code.invokestatic(model.thisClass().asSymbol(), PREFIX + moved.size(), call.typeSymbol(), isInterface);
                moved.add(call);
            } else {
                code.with(element);
            }
        });
        byte[] woven = format.transformClass(
                model, moving.andThen(ClassTransform.endHandler(type -> addFactories(type, moved))));
        return moved.isEmpty() ? bytes : woven;
    }

    private static void addFactories(ClassBuilder type, List<InvokeDynamicInstruction> calls) {
        for (int i = 0; i < calls.size(); i++) {
            InvokeDynamicInstruction call = calls.get(i);
            MethodTypeDesc signature = call.typeSymbol();
            type.withMethodBody(
                    PREFIX + i,
                    signature,
                    ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC,
                    code -> {
                        for (int parameter = 0; parameter < signature.parameterCount(); parameter++) {
                            code.loadLocal(
                                    TypeKind.from(signature.parameterType(parameter)), code.parameterSlot(parameter));
                        }
                        code.with(call).areturn();
                    });
        }
    }
}
